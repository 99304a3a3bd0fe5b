#pragma once

#include "core/radar/cfar/calibration.hpp"

#include <span>

namespace cw::radar {

/// Measures the noise in the Doppler rows that hold neither clutter nor a strong target. `samples`
/// is host memory, with one stream for each of the plan's looks. What they cannot tell from white
/// and independent noise is taken as such.
NoiseColour measureNoise(const ChainPlan& plan, std::span<const Complex> samples);

} // namespace cw::radar
