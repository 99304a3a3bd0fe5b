#pragma once

#include "core/radar/detection/peaks.hpp"

namespace cw::radar {

/// Over the noise's power. Noise alone passes for such a ridge in about one row of a hundred.
inline constexpr double clearRidge = 1.9;

/// Leaves out the peaks that are only the speckle of a ridge along their row, if it has at least
/// `faintest` times the noise's power. A window over both axes takes the noise beside a ridge for
/// its level, and any mean is too low at its ends.
std::vector<Peak> withoutClutter(const BurstDesign& burst, const Chain& chain,
                                 std::span<const Peak> peaks, double faintest);

} // namespace cw::radar
