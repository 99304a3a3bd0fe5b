#pragma once

#include "core/burst/model/sky.hpp"
#include "core/burst/voltage/voltages.hpp"

#include <memory>

namespace cw::burst {

/// Complex noise of variance 1, and the sky's pulses as modulated noise that is dispersed. A
/// pulse's time is when it passes `reference` hertz, and its S/N is what the best boxcar gets once
/// nothing is left of its sweep. The channels must descend. Throws InputError for a pulse too long
/// to hold.
std::shared_ptr<const Voltages> simulateVoltages(VoltageInfo info, const Sky& sky,
                                                 double reference);

} // namespace cw::burst
