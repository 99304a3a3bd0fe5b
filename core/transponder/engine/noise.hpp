#pragma once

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

/// Each channel's DC offset and noise.
using Quiet = std::array<NoiseCell, mostChannels>;

} // namespace cw::transponder
