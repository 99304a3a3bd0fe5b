#pragma once

#include "core/radar/engine/chain_plan.hpp"

namespace cw::radar {

/// The range filters in the frequency domain. Segment s takes `size` samples from s * step on, with
/// zeros past the end. The unnormalised inverse FFT of its FFT times a filter's spectrum has
/// profile[s * step + i] at index i, for i below the step.
struct OverlapSave {
    int size = 0;
    int step = 0;
    int segments = 0;
    /// [filter][frequency]
    std::vector<Complex> spectra;
};

/// `size` is at least the taps.
OverlapSave overlapSave(const ChainPlan& plan, int size);

inline constexpr int leastSegmentSize = 256;

/// The power of two, from leastSegmentSize up, that filters a pulse soonest.
int bestSegmentSize(const ChainPlan& plan);

} // namespace cw::radar
