#pragma once

// A frame's noise and DC offset, from its quiet cells. Host code and CUDA kernels share it.

#include "core/transponder/engine/front_plan.hpp"

namespace cw::transponder {

/// The indices from `first` to before `end`.
struct Extent {
    int first = 0;
    int end = 0;

    /// The cells that lie wholly within these samples.
    [[nodiscard]] constexpr Extent cells(const FrameLayout& layout) const {
        return {divideUp(first, layout.cellSamples()),
                (end + 1 - layout.run) / layout.cellSamples()};
    }
};

/// The mean of a cell's samples, and the power of noise that would scatter as they do.
struct NoiseCell {
    float re = 0;
    float im = 0;
    float power = 0;
};

/// From the sums, over a cell, of its runs less `pivot`, and of their powers.
CW_INLINE NoiseCell cellOfSums(const FrameLayout& layout, NoiseCell sums, NoiseCell pivot) {
    const float share = 1 / static_cast<float>(layout.cellSamples());
    const float perRun = 1 / static_cast<float>(layout.run);
    const float re = sums.re * share;
    const float im = sums.im * share;
    // The mean takes one of a cell's 16 degrees of freedom.
    return {(pivot.re + re) * perRun, (pivot.im + im) * perRun,
            (sums.power * share - re * re - im * im) * perRun * (16.0F / 15)};
}

/// The mean of the cells of `values` at whose places `sum` has no more power than `limit`.
CW_INLINE NoiseCell meanOfQuiet(const NoiseCell* sum, const NoiseCell* values, Extent cells,
                                float limit) {
    NoiseCell total;
    float count = 0;
    for (int i = cells.first; i < cells.end; ++i) {
        const auto weight = static_cast<float>(sum[i].power <= limit);
        total = {total.re + weight * values[i].re, total.im + weight * values[i].im,
                 total.power + weight * values[i].power};
        count += weight;
    }
    count = count > 1 ? count : 1;
    return {total.re / count, total.im / count, total.power / count};
}

/// Each channel's DC offset and noise.
using Quiet = std::array<NoiseCell, mostChannels>;

/// `cells` is [channel][cell]. The estimate climbs from the quietest cell to the mean of all that
/// are within twice itself, so it holds even when replies fill nearly every cell.
CW_INLINE Quiet findQuiet(const FrameLayout& layout, const NoiseCell* cells, Extent samples) {
    const Extent whole = samples.cells(layout);
    float lowest = HUGE_VALF;
    float highest = 0;
    for (int i = whole.first; i < whole.end; ++i) {
        lowest = cells[i].power < lowest ? cells[i].power : lowest;
        highest = cells[i].power > highest ? cells[i].power : highest;
    }
    // Where there is no noise at all, the replies' own rounding must not count as pulses.
    const float least = highest * 1e-8F > layout.leastNoise ? highest * 1e-8F : layout.leastNoise;
    Quiet quiet{};
    float noise = lowest > least ? 1.5F * lowest : least;
    for (int pass = 0; pass < 2; ++pass) {
        const float mean = meanOfQuiet(cells, cells, whole, 2 * noise).power;
        noise = mean > least ? mean : least;
    }
    for (int channel = 0; channel < layout.channels; ++channel) {
        const NoiseCell* own = cells + std::ptrdiff_t{channel} * layout.cells();
        quiet[channel] = meanOfQuiet(cells, own, whole, 2 * noise);
    }
    quiet[0].power = quiet[0].power > least ? quiet[0].power : least;
    return quiet;
}

} // namespace cw::transponder
