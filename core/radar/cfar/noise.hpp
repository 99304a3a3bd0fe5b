#pragma once

#include "core/radar/cfar/calibration.hpp"
#include "core/radar/sensor.hpp"

#include <functional>
#include <span>

namespace cw::radar {

/// Only so many of a burst's first pulses are looked at.
inline constexpr int noisePulses = 128;

/// Gives one look's samples of a burst, which are needed only until the next call. The looks are
/// asked for in turn.
using LookReader = std::function<std::span<const Complex>(int look)>;

/// Measures the noise in the Doppler rows that hold neither clutter nor a strong target. What the
/// burst cannot tell from white and independent noise is taken as such.
NoiseColour measureNoise(const ChainPlan& plan, const LookReader& read);
/// In the source's first burst, which may end after noisePulses.
NoiseColour measureNoise(const ChainPlan& plan, const Source& source);

} // namespace cw::radar
