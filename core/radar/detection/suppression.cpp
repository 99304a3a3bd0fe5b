#include "core/radar/detection/suppression.hpp"

#include "core/radar/detection/patches.hpp"
#include "core/radar/detection/shadow.hpp"

#include <numeric>

namespace cw::radar {
namespace {

/// Of a stream's strongest peak, what rounding in float may leave in any cell.
constexpr double rounding = 2e-6;

/// A peak, and what the stronger ones put into its cell.
struct Suspect {
    Peak peak;
    double knownPower = 0;
    /// The greatest of the possible bounds, and where its target lies.
    double possible = 0;
    Shadow::Offset offset{};
    bool kept = false;
};

/// Noise lifts a sidelobe by up to the threshold. Where there is no sidelobe, the CFAR's word
/// stands.
bool explains(const PointResponse& response, double bound, const Peak& peak) {
    return peak.amplitude < bound + std::min(response.threshold * peak.noise, 6 * bound);
}

/// Peaks are judged from the strongest. One on the seam of its map yields to the same peak in the
/// next map, which holds both its sides.
double precedenceOf(const Design& design, const BurstDesign& burst, const Peak& peak) {
    const std::size_t velocity =
        peak.cell.map % burst.hypotheses.size() / design.search.accelerations.count;
    const bool yields =
        (peak.cell.doppler == 0 && velocity > 0) || (peak.cell.doppler == burst.plan.dopplers - 1 &&
                                                     velocity + 1 < design.search.velocities.count);
    return peak.summit * (yields && burst.response->follow > 0 ? 0.8 : 1);
}

/// Judges the peaks of one stream by the known response of each that is kept.
class StreamJudge {
public:
    /// The suspects are in the order of their precedence.
    StreamJudge(const Design& design, const BurstDesign& burst, std::span<Suspect> suspects)
        : design_(design), burst_(burst), suspects_(suspects), byColumn_(suspects.size()) {
        std::iota(byColumn_.begin(), byColumn_.end(), 0);
        std::ranges::sort(byColumn_, {}, [&](std::size_t i) { return peakOf(i).cell.range; });
    }

    void judge() {
        const double strength = Shadow(design_, burst_, peakOf(0), false).strength();
        for (std::size_t i = 0; i < suspects_.size(); ++i) {
            const Peak& peak = peakOf(i);
            const double gain = hypothesisOf(burst_, peak.cell).rowGain[peak.cell.doppler];
            suspects_[i].kept =
                peak.amplitude > rounding * std::max(strength, peakOf(0).height * gain) &&
                !explains(*burst_.response, std::sqrt(suspects_[i].knownPower), peak);
            if (suspects_[i].kept) {
                cast(i, false);
                if (design_.sensor.realSamples && burst_.plan.range.beatSize > 0) {
                    cast(i, true);
                }
            }
        }
    }

private:
    [[nodiscard]] const Peak& peakOf(std::size_t i) const { return suspects_[i].peak; }

    void cast(std::size_t source, bool mirrored) {
        const Shadow shadow(design_, burst_, peakOf(source), mirrored);
        const int period = burst_.plan.range.beatSize;
        const double reach = std::min(shadow.reach(0.2 * peakOf(source).noise),
                                      period > 0 ? 0.5 * period : HUGE_VAL);
        const auto columnOf = [&](std::size_t i) {
            return static_cast<double>(peakOf(i).cell.range);
        };
        for (int turn = period > 0 ? -1 : 0; turn <= (period > 0 ? 1 : 0); ++turn) {
            const double middle = shadow.column() + turn * period;
            for (auto i = std::ranges::lower_bound(byColumn_, middle - reach, {}, columnOf);
                 i != byColumn_.end() && columnOf(*i) < middle + reach; ++i) {
                if (*i > source) {
                    darken(suspects_[*i], shadow);
                }
            }
        }
    }

    static void darken(Suspect& suspect, const Shadow& shadow) {
        const Cell& cell = suspect.peak.cell;
        const Shadow::Bounds bounds = shadow.boundsAt(cell);
        suspect.knownPower += bounds.known * bounds.known;
        if (bounds.possible > suspect.possible) {
            suspect.possible = bounds.possible;
            suspect.offset = shadow.offsetOf(cell);
        }
    }

    const Design& design_;
    const BurstDesign& burst_;
    std::span<Suspect> suspects_;
    std::vector<std::size_t> byColumn_;
};

/// Cells on the far side of a stronger target, where a sidelobe has twins and a target has none.
struct Twins {
    std::vector<Cell> cells;
    /// What each says about the suspect's cell, since a leak falls with its distance in rows.
    std::vector<double> weights;
    std::vector<std::size_t> suspects;

    void add(const BurstDesign& burst, const Suspect& suspect, std::size_t index) {
        const PointResponse& response = *burst.response;
        const auto [rows, columns] = suspect.offset;
        const Cell& cell = suspect.peak.cell;
        const double rowLobe = response.doppler.firstNull();
        const double columnLobe = response.range->lobe.firstNull();
        const bool otherRow = std::abs(rows) > rowLobe;
        const double slack = otherRow ? 0.5 * std::abs(rows) + 1 : 1;

        for (auto k = static_cast<int>(std::ceil(-2 * rows - slack)); k <= -2 * rows + slack; ++k) {
            for (int j = 0; j < (otherRow ? 6 : 3); ++j) {
                const int column =
                    j % 3 - 1 + (j < 3 ? static_cast<int>(std::lround(-2 * columns)) : 0);
                const Cell twin = moved(burst.plan, cell, k, column);
                const bool onTarget =
                    std::abs(rows + k) < rowLobe && std::abs(columns + column) < columnLobe;
                const bool onSuspect = std::abs(std::remainder(k, burst.plan.dopplers)) < rowLobe &&
                                       std::abs(column) < columnLobe;
                if (!onTarget && !onSuspect) {
                    cells.push_back(twin);
                    weights.push_back(otherRow ? std::min(std::abs((rows + k) / rows), 1.0) : 1);
                    suspects.push_back(index);
                }
            }
        }
    }
};

/// A canceller's notch weighs the pulses differently from the other rows, so a leak there has no
/// twin.
bool inNotch(const BurstDesign& burst, const Peak& peak) {
    const PointResponse& response = *burst.response;
    return burst.plan.cancellerOrder > 0 &&
           std::abs(std::remainder(velocityOf(burst, peak), burst.velocityFold())) <
               1.5 * response.doppler.firstNull() * response.row;
}

void dropThoseWithTwins(const BurstDesign& burst, const Chain& chain, std::span<Suspect> suspects) {
    const PointResponse& response = *burst.response;
    Twins twins;
    for (std::size_t i = 0; i < suspects.size(); ++i) {
        if (suspects[i].kept && explains(response, suspects[i].possible, suspects[i].peak)) {
            twins.add(burst, suspects[i], i);
            suspects[i].kept = !inNotch(burst, suspects[i].peak);
        }
    }
    const std::vector<float> amplitudes = amplitudesOf(chain, twins.cells);
    for (std::size_t k = 0; k < amplitudes.size(); ++k) {
        Suspect& suspect = suspects[twins.suspects[k]];
        const Peak& peak = suspect.peak;
        const double excess = amplitudes[k] - 0.85 * response.threshold * peak.noise;
        if (excess > 0 && explains(response, 2 * excess * twins.weights[k], peak)) {
            suspect.kept = false;
        }
    }
}

/// Whether a peak is no more than a part of what fills these cells of its row. It reorders them.
bool partOfRidge(const RangeDesign& range, const Peak& peak, std::span<float> ridge) {
    std::ranges::sort(ridge, std::greater());
    // A short code's sidelobes are few and alike, but more than one neighbour would give.
    const auto neighbour = std::lround(2 * range.lobe.halfWidth());
    return ridge[ridge.size() * 2 / 5] > std::max(2 * peak.noise, 0.2 * peak.amplitude) ||
           (range.samples == RangeDesign::Samples::code &&
            ridge[neighbour] > std::max(3 * peak.noise, 0.75 * peak.amplitude));
}

/// The cells of a peak's row out to one end of the map, and enough on its other side.
void addRidge(const BurstDesign& burst, const Peak& peak, int end, std::vector<Cell>& cells) {
    const Lobe& point = burst.response->range->lobe;
    const int outwards = end == 0 ? -1 : 1;
    const int length = std::abs(end - peak.cell.range);
    // Migration widens a peak along both axes, and a cut echo only along range.
    const double lobe =
        point.firstNull() + std::min(peak.columnSpread, peak.rowSpread * point.halfWidth());
    for (int k = std::min(length - static_cast<int>(9 * lobe), 0); k <= length; ++k) {
        if (std::abs(k) >= lobe) {
            cells.push_back(moved(burst.plan, peak.cell, 0, outwards * k));
        }
    }
}

/// An echo that begins before the samples or ends after them has its peak beyond the map, and only
/// sidelobes on it. Those form a ridge along a row, out to the map's end.
void dropRidgesAtEnds(const BurstDesign& burst, const Chain& chain, std::span<Suspect> suspects) {
    const RangeDesign& range = *burst.response->range;
    const int last = burst.plan.ranges - 1;
    std::vector<Cell> cells;
    std::vector<std::tuple<Suspect*, std::size_t, std::size_t>> ridges;
    for (Suspect& suspect : suspects) {
        for (const int end : {0, last}) {
            if (suspect.kept && range.hasPulse() &&
                std::abs(end - suspect.peak.cell.range) < burst.plan.range.taps) {
                const std::size_t first = cells.size();
                addRidge(burst, suspect.peak, end, cells);
                ridges.emplace_back(&suspect, first, cells.size() - first);
            }
        }
    }
    std::vector<float> amplitudes = amplitudesOf(chain, cells);
    std::vector<const Peak*> standing;
    for (const auto& [suspect, first, count] : ridges) {
        const Peak& peak = suspect->peak;
        if (!standing.empty() && standing.back()->cell.map != peak.cell.map) {
            standing.clear();
        }
        // The ridge under a weaker one is that of a target, whose shadow has judged it.
        const bool judged = std::ranges::any_of(standing, [&](const Peak* stronger) {
            return stronger != &peak &&
                   std::abs(stronger->row - peak.row) < burst.response->doppler.firstNull() &&
                   std::abs(stronger->column - peak.column) < burst.plan.range.taps;
        });
        if (!judged && partOfRidge(range, peak, std::span(amplitudes).subspan(first, count))) {
            suspect->kept = false;
        } else if (suspect->kept) {
            standing.push_back(&peak);
        }
    }
}

} // namespace

std::vector<Peak> withoutSidelobes(const Design& design, const BurstDesign& burst,
                                   const Chain& chain, std::vector<Peak> peaks) {
    const auto streamOf = [&](const Peak& peak) { return peak.cell.map / burst.hypotheses.size(); };
    std::ranges::sort(peaks, {}, [&](const Peak& peak) {
        return std::tuple(streamOf(peak), -precedenceOf(design, burst, peak), peak.cell);
    });
    std::vector<Suspect> suspects;
    suspects.reserve(peaks.size());
    for (const Peak& peak : peaks) {
        suspects.push_back({peak});
    }
    std::vector<std::span<Suspect>> streams;
    for (std::size_t first = 0, end = 0; first < peaks.size(); first = end) {
        while (end < peaks.size() && streamOf(peaks[end]) == streamOf(peaks[first])) {
            ++end;
        }
        streams.push_back(std::span(suspects).subspan(first, end - first));
    }
    forEachIndex(streams.size(), 256 * divideUp(peaks.size() + 1, streams.size() + 1),
                 [&](std::size_t i) { StreamJudge(design, burst, streams[i]).judge(); });
    dropThoseWithTwins(burst, chain, suspects);
    dropRidgesAtEnds(burst, chain, suspects);
    std::vector<Peak> targets;
    for (const Suspect& suspect : suspects) {
        if (suspect.kept) {
            targets.push_back(suspect.peak);
        }
    }
    return targets;
}

} // namespace cw::radar
