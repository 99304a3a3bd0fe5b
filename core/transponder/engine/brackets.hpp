#pragma once

#include "core/transponder/engine/hearing.hpp"
#include "core/transponder/engine/kernels.hpp"

namespace cw::transponder {

/// Brackets that are close enough for their replies to bear on each other.
struct BracketGroup {
    /// The leading edges of their first pulses, in seconds from the frame's start.
    std::vector<double> times;
    /// The frame's, or more where the noise around them is higher.
    float noise = 0;
};

/// The flagged brackets near the part that the frame owns, without those that a Mode S reply or a
/// rise in the noise explains. `signal` holds the frame's true samples.
std::vector<BracketGroup> groupBrackets(const FrontPlan& plan, const VideoFrame& frame,
                                        Extent signal, std::span<const Hearing> modeS);

} // namespace cw::transponder
