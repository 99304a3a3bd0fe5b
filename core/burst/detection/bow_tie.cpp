#include "core/burst/detection/bow_tie.hpp"

#include <algorithm>
#include <climits>
#include <map>
#include <numeric>
#include <optional>

namespace cw::burst {
namespace {

/// Real pulses are peaked, and brighter in some channels than in others.
constexpr double shapeMargin = 1.5;
/// How far noise may lift a wing, in deviations.
constexpr double noiseMargin = 4;
/// Smaller leaks are no more than noise, and adding them up would make something of nothing.
constexpr double leastLeak = 0.3;
/// A spot is compared with this many bursts of like fluence on each side, so a storm stays cheap.
constexpr int mostNeighbours = 32;
/// In widths. A scattering tail falls by e in one.
constexpr double longestTail = 12;

/// Predicts one spot's S/N from another.
class BowTie {
public:
    explicit BowTie(const Band& band) : band_(&band), unitSweep_(band.sweep(1)) {
        // Each channel's part of the sweep reaches halfway to its neighbours.
        for (int edge = 0; edge <= band.channels() && unitSweep_ > 0; ++edge) {
            edges_.push_back((band.delay(1, std::max(edge - 1, 0)) +
                              band.delay(1, std::min(edge, band.channels() - 1))) /
                             (2 * unitSweep_));
        }
    }

    /// How much wider than in the middle of the band a spot is at its bottom.
    [[nodiscard]] double spread(const Spot& spot) const {
        return std::max(smearIn(*band_, spot.dm, band_->channels() - 1) - spot.width, 0.0);
    }

    /// About what `burst` adds to the S/N of `at`.
    [[nodiscard]] double leak(const Spot& burst, const Spot& at) const {
        // At the DM of `at`, the last channel is this late.
        const double late = (burst.dm - at.dm) * unitSweep_;
        const double offset = at.sample - burst.sample;
        const double nearest = std::clamp(offset, std::min(late, 0.0), std::max(late, 0.0));
        const double overlap = (burst.width + at.width) / 2;
        const double gap = std::abs(offset - nearest) - overlap - spread(burst);
        if (gap > longestTail * burst.width) {
            return 0;
        }
        const double tail =
            std::exp(-std::max(gap, 0.0) / burst.width * (offset > nearest ? 1 : 3));
        const auto [narrow, wide] = std::minmax(burst.width, at.width);
        const double whole = burst.snr * std::sqrt(narrow / wide) * tail;
        if (std::abs(late) <= overlap) {
            return whole;
        }
        const double middle = nearest / late;
        const double half = wide / 2 / std::abs(late);
        return whole * share(burst, channelAt(middle - half), channelAt(middle + half));
    }

private:
    /// From a share of the sweep.
    [[nodiscard]] double channelAt(double part) const {
        const auto above = std::ranges::upper_bound(edges_, part);
        if (above == edges_.begin() || above == edges_.end()) {
            return above == edges_.begin() ? 0 : band_->channels();
        }
        return static_cast<double>(above - edges_.begin()) - (*above - part) / (*above - above[-1]);
    }

    /// Of a burst's signal, between two channels.
    [[nodiscard]] double share(const Spot& burst, double first, double end) const {
        double measured = 0;
        if (!burst.spectrum.empty()) {
            const double from = first / burst.channelsPerRow;
            const double to = end / burst.channelsPerRow;
            for (int row = static_cast<int>(from); row < to; ++row) {
                // What stands out this far may well lie in one channel of its row.
                const bool isLine = burst.spectrum[row] > 0.3 && burst.spectrum.size() >= 16;
                const double part = std::min(to, row + 1.0) - std::max<double>(from, row);
                measured += burst.spectrum[row] * (isLine ? 1 : part);
            }
        }
        // A burst that is not smeared within its channels meets a boxcar with a whole one.
        return std::max(std::max(end - first, 1.0) / band_->channels(), std::min(measured, 1.0));
    }

    const Band* band_;
    double unitSweep_;
    std::vector<double> edges_;
};

/// The bursts so far, to be found by time. The greater a fluence, the further its wings reach.
class Bursts {
public:
    Bursts(std::span<const Spot> spots, const Band& band) : spots_(spots), bowTie_(band) {}

    void insert(std::size_t index) {
        const Spot& spot = spots_[index];
        Group& group = groups_[std::ilogb(fluence(spot))];
        group.byTime.emplace(spot.sample, index);
        group.fluence = std::max(group.fluence, fluence(spot));
        group.tail = std::max(group.tail, (longestTail + 1) * spot.width + bowTie_.spread(spot));
    }

    /// If those narrower than `widest` account for a spot, the one that adds most to it.
    [[nodiscard]] std::optional<std::size_t> cause(const Spot& spot, double widest) const {
        const double needed = (spot.snr - std::min(noiseMargin, spot.snr / 2)) / shapeMargin;
        double sum = 0;
        std::pair<double, std::size_t> most{0, 0};
        for (const auto& [octave, group] : groups_) {
            // A wing falls as 1 / its length, but slower where the burst fills few channels.
            const double reach =
                64 * group.fluence * std::sqrt(spot.width) + group.tail + spot.width;
            const auto scan = [&](auto at, const auto& end) {
                for (int seen = 0; at != end && seen < mostNeighbours &&
                                   std::abs(at->first - spot.sample) < reach;
                     ++at, ++seen) {
                    const Spot& burst = spots_[at->second];
                    const double leak = burst.width < widest ? bowTie_.leak(burst, spot) : 0;
                    sum += leak > leastLeak ? leak : 0;
                    most = std::max(most, {leak, at->second});
                }
            };
            const auto later = group.byTime.lower_bound(spot.sample);
            scan(later, group.byTime.end());
            scan(std::make_reverse_iterator(later), group.byTime.rend());
            if (sum >= needed && sum > 0) {
                return most.second;
            }
        }
        return std::nullopt;
    }

private:
    struct Group {
        std::multimap<double, std::size_t> byTime;
        /// The greatest of its bursts.
        double fluence = 0;
        double tail = 0;
    };

    static double fluence(const Spot& spot) { return spot.snr * std::sqrt(spot.width); }

    std::span<const Spot> spots_;
    BowTie bowTie_;
    std::map<int, Group, std::greater<>> groups_;
};

/// A boxcar over several pulses can be stronger than each.
void splitTrains(std::span<Spot> spots, const Band& band, std::vector<std::size_t>& indices) {
    std::ranges::sort(indices, {},
                      [&](std::size_t index) { return std::pair(spots[index].width, index); });
    Bursts narrower(spots, band);
    std::vector<std::size_t> kept;
    for (const std::size_t index : indices) {
        if (const auto cause = narrower.cause(spots[index], spots[index].width / 3)) {
            spots[*cause].absorb(spots[index]);
        } else {
            narrower.insert(index);
            kept.push_back(index);
        }
    }
    std::ranges::sort(kept);
    indices = std::move(kept);
}

} // namespace

void Spot::absorb(const Spot& other) {
    members += other.members;
    firstSample = std::min(firstSample, other.firstSample);
    lastSample = std::max(lastSample, other.lastSample);
}

Candidate Spot::candidate(const Band& band) const {
    return {.snr = snr,
            .dm = dm,
            .time = sample * band.sampleTime,
            .width = width * band.sampleTime,
            .members = static_cast<int>(std::clamp<std::int64_t>(members, 1, INT_MAX)),
            .firstSample = firstSample,
            .lastSample = lastSample};
}

bool isStronger(const Spot& one, const Spot& other) {
    return std::tie(other.snr, one.sample, one.dm, one.width) <
           std::tie(one.snr, other.sample, other.dm, other.width);
}

double smearIn(const Band& band, double dm, int channel) {
    return band.channels() > 1 ? band.smear(dm, channel) : 0;
}

double smearedWidth(const Band& band, double dm, double width) {
    const double smear = smearIn(band, dm, band.channels() / 2);
    return std::sqrt(width * width + smear * smear);
}

Merged mergeBowTies(std::span<Spot> spots, const Band& band, const Merging& merging) {
    Merged merged;
    Bursts stronger(spots, band);
    for (std::size_t index = 0; index < spots.size(); ++index) {
        if (const auto cause = stronger.cause(spots[index], HUGE_VAL)) {
            spots[*cause].absorb(spots[index]);
        } else if (merged.bursts.size() == merging.mostBursts) {
            merged.stoppedAt = spots[index].snr;
            break;
        } else {
            stronger.insert(index);
            merged.bursts.push_back(index);
        }
    }
    if (merging.splitsTrains) {
        splitTrains(spots, band, merged.bursts);
    }
    return merged;
}

} // namespace cw::burst
