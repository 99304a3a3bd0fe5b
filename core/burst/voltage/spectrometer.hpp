#pragma once

#include "core/burst/voltage/spectrometer_plan.hpp"

#include <memory>

namespace cw::burst {

/// Stokes I in fine channels. Spectrum i is centred on the voltage i * hop, and white noise gives
/// the sum of its polarizations' variances in every channel. Spectra that reach into a gap or past
/// an end are lost. Holes lower no power, and one that is mostly a hole is NaN. It computes each
/// stretch when that is read, on the threads of the reader's TBB arena.
std::shared_ptr<const Source> makeSpectrometer(std::shared_ptr<const Voltages> voltages,
                                               SpectrometerPlan plan);

} // namespace cw::burst
