#pragma once

#include "core/burst/model/simulation.hpp"
#include "core/scenario/scenario.hpp"

namespace cw::burst {

/// What a scenario without files simulates, with nothing left automatic. Throws InputError.
Simulation simulationOf(const Scenario& scenario);

/// Enough for every burst, for 20 pulses of each pulsar, and for some noise after them.
double samplesToHold(const Sky& sky, const Band& band);

/// Whether one of its pulses may go beyond what 8 bits hold.
bool maySaturate(const Simulation& simulation);

} // namespace cw::burst
