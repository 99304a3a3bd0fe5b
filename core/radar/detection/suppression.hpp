#pragma once

#include "core/radar/detection/peaks.hpp"

#include <array>

namespace cw::radar {

/// A peak that no stronger one explains.
struct TargetPeak {
    Peak peak;
    /// Its heights in the hypotheses from two before its own to two after it, along velocity and
    /// along acceleration; 0 where it did not cross.
    std::array<double, 5> byVelocity{};
    std::array<double, 5> byAcceleration{};
};

/// Leaves out the peaks that are the sidelobes of stronger ones, or their images in other
/// hypotheses. The rest come by stream, and the strongest first.
std::vector<TargetPeak> withoutSidelobes(const Design& design, const BurstDesign& burst,
                                         const Chain& chain, std::vector<Peak> peaks);

} // namespace cw::radar
