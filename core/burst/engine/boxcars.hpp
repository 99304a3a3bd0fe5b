#pragma once

// How a tile of a dedispersed series is searched. Each boxcar ends on each of its samples.
//
// The plan knows the noise of every boxcar from that of the channels, far better than a tile could
// measure it. So a tile's own baseline and noise count only where they differ significantly:
//
// 1. The baseline is the median of the means of the usable cells.
// 2. A boxcar's noise is measured on its values below the baseline, which no burst raises.
// 3. Each usable cell reports its best boxcar, if that reaches the threshold.

#include "core/burst/channel_rows.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace cw::burst {

inline constexpr int boxcarCount = 11;

/// 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48.
CW_HOST_DEVICE constexpr int boxcarWidth(int boxcar) {
    if (boxcar == 0) {
        return 1;
    }
    return (boxcar % 2 == 1 ? 2 : 3) << ((boxcar - 1) / 2);
}

inline constexpr int widestBoxcar = boxcarWidth(boxcarCount - 1);
inline constexpr int cellSamples = 64;
inline constexpr int tileCells = tileSamples / cellSamples;

/// One dispersion measure at one resolution.
struct Trial {
    /// The ring that holds its series.
    int row = 0;
    /// The cells in which at least half of the channels hold data.
    int firstCell = 0;
    int endCell = 0;
    /// The deviation that the series would have if its channels were not smoothed.
    float whiteNoise = 0;
    /// The deviation of each boxcar's sum. It is 0 for one that is not searched.
    std::array<float, boxcarCount> noise{};
    double dm = 0;
    /// The samples from a burst's passing channel 0 to its showing in the series.
    double latency = 0;
};

/// The usable cells of one tile, counted from its first. There are none if `end` is not above
/// `first`.
struct Cells {
    int first = 0;
    int end = 0;

    CW_HOST_DEVICE Cells(const Trial& trial, std::int64_t tileStart)
        : first(std::max(trial.firstCell - static_cast<int>(tileStart / cellSamples), 0)),
          end(std::min(trial.endCell - static_cast<int>(tileStart / cellSamples), +tileCells)) {}

    [[nodiscard]] CW_HOST_DEVICE int count() const { return end - first; }
};

/// Takes small values as 0, and leaves large ones nearly whole (Breiman's garrote).
CW_INLINE float significantPart(float value, float error) {
    const float limit = 3 * error;
    return std::abs(value) > limit ? value - limit * limit / value : 0;
}

/// The standard error of a baseline from `cells` cells. A few tell nothing.
CW_INLINE float baselineError(const Trial& trial, int cells) {
    constexpr int fewestCells = 8;
    constexpr float medianError = 1.2533F;
    return cells < fewestCells ? HUGE_VALF
                               : medianError * trial.whiteNoise /
                                     std::sqrt(static_cast<float>(cells * cellSamples));
}

/// How many times noisier than planned a boxcar is. `squares(floor)` sums min(max(z, floor), 0)²
/// over the usable cells, with z in planned deviations.
template <class Squares>
CW_INLINE float excessNoise(const Trial& trial, int boxcar, int cells, const Squares& squares) {
    const auto samples = static_cast<float>(cells * cellSamples);
    // The floor keeps out the troughs that a zero-DM filter digs beside a bright burst.
    const float first = std::sqrt(2 * squares(-4.0F) / samples);
    const float ratio = first > 1.25F ? std::sqrt(2 * squares(-4 * first) / samples) : first;
    const float rootOfMemory =
        static_cast<float>(boxcarWidth(boxcar)) * trial.whiteNoise / trial.noise[boxcar];
    return ratio > 1 ? 1 + significantPart(ratio - 1, rootOfMemory / std::sqrt(samples)) : 1;
}

/// A cell's best boxcar.
struct Peak {
    float snr = 0;
    int level = 0;
    int trial = 0;
    int boxcar = 0;
    /// The boxcar's last sample.
    std::int64_t end = 0;
};

} // namespace cw::burst
