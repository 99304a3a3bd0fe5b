#include "core/burst/detection/clusters.hpp"

#include "core/burst/detection/bow_tie.hpp"

#include <algorithm>
#include <optional>
#include <unordered_map>

// Hits are thinned to the best of each cell of a grid in width, time and DM. Each cell then joins a
// stronger neighbour, which leaves the local peaks, and those are merged along their bow-ties.

namespace cw::burst {
namespace {

/// A cell is up to 2 of its hits' widths long, and spans up to 4 of them in sweep.
struct Key {
    int octave = 0;
    std::int64_t time = 0;
    std::int64_t sweep = 0;

    bool operator==(const Key&) const = default;
};

struct KeyHash {
    std::size_t operator()(const Key& key) const noexcept {
        return static_cast<std::size_t>(key.time) * 0x9e3779b97f4a7c15 +
               static_cast<std::size_t>(key.sweep) * 64 + static_cast<std::size_t>(key.octave);
    }
};

/// In samples. Time is that at the middle of the band, about which a bow-tie is symmetric.
struct Place {
    double time = 0;
    double sweep = 0;

    [[nodiscard]] Key key(int octave) const {
        return {octave, static_cast<std::int64_t>(std::floor(std::ldexp(time, -octave - 1))),
                static_cast<std::int64_t>(std::floor(std::ldexp(sweep, -octave - 2)))};
    }
};

} // namespace

struct Clusterer::State {
    Band band;
    ClusterLimits limits;
    double unitSweep = band.sweep(1);
    double unitMiddle = band.delay(1, band.channels() / 2);
    std::unordered_map<Key, Spot, KeyHash> cells{};
    std::size_t hits = 0;
    /// No cell of a weaker hit can be among the strongest any more.
    double floor = 0;

    [[nodiscard]] Place placeOf(const Spot& spot) const {
        return {spot.sample + spot.dm * unitMiddle, spot.dm * unitSweep};
    }

    [[nodiscard]] Spot spotOf(const Hit& hit) const {
        const double half = hit.width / 2.0;
        return {hit.snr,
                hit.dm,
                hit.sample,
                smearedWidth(band, hit.dm, hit.width),
                1,
                std::llround(hit.sample - half + 0.5),
                std::llround(hit.sample + half - 0.5)};
    }

    void add(Spot spot) {
        if (spot.snr < floor || !std::isfinite(spot.snr)) {
            return;
        }
        const auto [cell, isNew] =
            cells.try_emplace(placeOf(spot).key(std::ilogb(spot.width)), spot);
        if (!isNew) {
            if (isStronger(spot, cell->second)) {
                std::swap(spot, cell->second);
            }
            cell->second.absorb(spot);
        }
        if (cells.size() > 2 * limits.cells) {
            prune();
        }
    }

    /// The strongest cells within the limit, in order, and the first beyond it if there is one.
    [[nodiscard]] std::vector<const Spot*> ranked() const {
        std::vector<const Spot*> spots;
        spots.reserve(cells.size());
        for (const auto& [key, spot] : cells) {
            spots.push_back(&spot);
        }
        std::ranges::sort(spots, [](const Spot* a, const Spot* b) { return isStronger(*a, *b); });
        spots.resize(std::min(spots.size(), limits.cells + 1));
        return spots;
    }

    void prune() {
        const Spot last = *ranked().back();
        floor = last.snr;
        std::erase_if(cells, [&](const auto& cell) { return isStronger(last, cell.second); });
    }

    /// A stronger cell of about its width that touches it.
    [[nodiscard]] const Spot* uphill(const Spot& spot) const {
        const Place place = placeOf(spot);
        const int own = std::ilogb(spot.width);
        for (const int octave : {own, own + 1, own - 1}) {
            const Key middle = place.key(octave);
            for (int neighbour = 0; neighbour < 9; ++neighbour) {
                const auto cell = cells.find(
                    {octave, middle.time + neighbour % 3 - 1, middle.sweep + neighbour / 3 - 1});
                if (cell == cells.end() || !isStronger(cell->second, spot)) {
                    continue;
                }
                const Place other = placeOf(cell->second);
                if (std::abs(other.time - place.time) <=
                    (spot.width + cell->second.width + std::abs(other.sweep - place.sweep)) / 2) {
                    return &cell->second;
                }
            }
        }
        return nullptr;
    }
};

Clusterer::Clusterer(const Band& band, const ClusterLimits& limits)
    : state_(std::make_unique<State>(band, limits)) {}

Clusterer::~Clusterer() = default;

void Clusterer::add(std::span<const Hit> hits) {
    State& state = *state_;
    state.hits += hits.size();
    for (const Hit& hit : hits) {
        state.add(state.spotOf(hit));
    }
}

std::string Clusterer::pack() const {
    std::vector<Spot> spots;
    std::ranges::transform(state_->ranked(), std::back_inserter(spots),
                           [](const Spot* spot) { return *spot; });
    return packed(state_->hits, spots);
}

void Clusterer::addPacked(std::string_view bytes) {
    std::size_t hits = 0;
    std::vector<Spot> spots;
    unpackInto(bytes, hits, spots);
    state_->hits += hits;
    for (Spot& spot : spots) {
        state_->add(std::move(spot));
    }
}

void Clusterer::forget(double sample) {
    State& state = *state_;
    std::erase_if(state.cells, [&](const auto& cell) { return cell.second.sample < sample; });
    if (state.cells.size() <= state.limits.cells) {
        state.floor = 0;
    }
}

Clusters Clusterer::clusters() const {
    const State& state = *state_;
    Clusters clusters{.hits = state.hits};
    std::vector<const Spot*> ranked = state.ranked();
    if (ranked.size() > state.limits.cells) {
        clusters.lostBelow = ranked.back()->snr;
        ranked.pop_back();
    }
    std::vector<Spot> peaks;
    std::unordered_map<const Spot*, std::size_t> peakOf(ranked.size());
    for (const Spot* spot : ranked) {
        if (const Spot* stronger = state.uphill(*spot)) {
            const std::size_t peak = peakOf.at(stronger);
            peaks[peak].absorb(*spot);
            peakOf[spot] = peak;
        } else {
            peakOf[spot] = peaks.size();
            peaks.push_back(*spot);
        }
    }
    const Merged merged = mergeBowTies(peaks, state.band, {state.limits.clusters});
    clusters.lostBelow = std::max(clusters.lostBelow, merged.stoppedAt);
    for (const std::size_t index : merged.bursts) {
        clusters.strongest.push_back(peaks[index].candidate(state.band));
    }
    return clusters;
}

} // namespace cw::burst
