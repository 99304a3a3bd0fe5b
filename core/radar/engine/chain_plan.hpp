#pragma once

// The processing of one burst as plain numbers. For each stream:
//     samples[pulse][sample] -> profiles[filter][pulse][range] -> maps[hypothesis][doppler][range]

#include "core/base/numbers.hpp"

#include <vector>

namespace cw::radar {

/// profile[r] = the sum over t of sample[r + t] filters[f][t], for each r at which all of the
/// filter lies within the samples. For dechirped samples there is one filter, as long as the
/// samples, and
///     profile[r] = conj(the sum over t of sample[t] filters[0][t] exp(-j 2 pi r t / beatSize)),
/// so that a profile's phase falls with range in both cases.
struct RangePlan {
    int taps = 0;
    /// [filter][tap]
    std::vector<Complex> filters;
    /// Above 0 for dechirped samples: at least the samples, and at least the ranges.
    int beatSize = 0;

    [[nodiscard]] int count() const { return static_cast<int>(filters.size()) / taps; }
};

/// One hypothesis for each range filter. Row d of N, with N / 2 at rest and higher rows receding,
/// is
///     gain[d] |the sum over pulses q of profile[q] window[q] exp(+j 2 pi q (d - N / 2) / N)|^2.
/// N is a power of two, at least 2 and at least the pulses.
struct FftPlan {
    std::vector<float> window;
    std::vector<float> gain;
};

/// Doppler filters that follow a target across range cells (Plante 2023, equation 5.19). Row d is
///     rangeGain[r] |the sum over pulses q and taps t of
///                   profile[filter][q][r + offsets[q] + t] weights[d][q][t]|^2,
/// where a profile is zero beyond its ends.
struct FilterGroup {
    int filter = 0;
    std::vector<int> offsets;
    std::vector<Complex> weights;
    /// Makes up for the noise that is missing where the filters reach past the ends.
    std::vector<float> rangeGain;
};

inline constexpr int mostBankTaps = 32;

/// One hypothesis for each group. Without groups, the FFT makes the maps.
struct BankPlan {
    int taps = 0;
    std::vector<FilterGroup> groups;
};

enum class CfarMethod { cellAveraging, greatestOf, smallestOf, orderedStatistic };

inline constexpr int mostRangeReach = 128;
inline constexpr int mostDopplerReach = 32;

/// The training cells lie within both reaches of the cell under test, and outside the rectangle of
/// both guards. A guard is at most its reach. Doppler wraps round, and the window is no taller than
/// the map; cells beyond the ends of range are left out.
struct CfarWindow {
    int rangeGuard = 0;
    int rangeReach = 0;
    int dopplerGuard = 0;
    int dopplerReach = 0;

    bool operator==(const CfarWindow&) const = default;
};

/// A cell crosses if its power is above factor[rowClass[d]][r] times a statistic of its training
/// cells. Those "before" it have a lesser range, or the same range and a lesser Doppler; the rest
/// are "after" it. With b and a as the sum of each half times its weight, the statistic is b + a,
/// the greater, or the smaller of those whose weight is not zero; or the training cell of the given
/// rank.
struct CfarPlan {
    CfarMethod method = CfarMethod::cellAveraging;
    CfarWindow window;
    /// [doppler]
    std::vector<int> rowClass;
    /// [class][range]
    std::vector<float> factor;
    /// [range]
    std::vector<float> beforeWeight;
    std::vector<float> afterWeight;
    /// [range], counting the weakest cell as 1.
    std::vector<int> rank;
    /// [class][range]. Turns the statistic into an estimate of the mean power. No kernel reads it,
    /// or the rate.
    std::vector<float> meanFactor{};
    double falseAlarmRate = 0;
};

struct ChainPlan {
    int pulses = 0;
    int samples = 0;
    int ranges = 0;
    int dopplers = 0;
    /// The powers of this many consecutive streams are averaged into each map.
    int looks = 1;
    RangePlan range;
    /// Before Doppler filtering, each pulse's profile becomes itself less the next pulse's, this
    /// many times over. As many pulses at the end become zero.
    int cancellerOrder = 0;
    FftPlan fft;
    BankPlan bank;
    CfarPlan cfar;

    [[nodiscard]] bool usesBank() const { return !bank.groups.empty(); }
    [[nodiscard]] int hypotheses() const {
        return usesBank() ? static_cast<int>(bank.groups.size()) : range.count();
    }
    /// From one row of profiles or of a map to the next. What lies past `ranges` means nothing.
    [[nodiscard]] int stride() const { return roundUp(ranges, 32); }
    [[nodiscard]] std::size_t samplesPerStream() const { return std::size_t{1} * pulses * samples; }
    [[nodiscard]] std::size_t profileSize() const { return std::size_t{1} * pulses * stride(); }
    [[nodiscard]] std::size_t mapSize() const { return std::size_t{1} * dopplers * stride(); }
};

/// Maps are numbered (stream / looks) * hypotheses + hypothesis.
struct Cell {
    int map = 0;
    int doppler = 0;
    int range = 0;

    auto operator<=>(const Cell&) const = default;
};

} // namespace cw::radar
