#pragma once

#include "core/scenario/scenario.hpp"
#include "core/signal/signal_fields.hpp"

namespace cw {

/// On boresight, as a ratio of powers.
double apertureGain(const Scenario& scenario, const ApertureFields& f, double wavelength);

/// Received over transmitted power for 1 m²: G² lambda² / ((4 pi)³ R⁴ L).
double pathGain(const Scenario& scenario, const NoiseFields& f, double gain, double wavelength,
                double range);

/// In watts per hertz.
double noiseDensity(const Scenario& scenario, const NoiseFields& f);

} // namespace cw
