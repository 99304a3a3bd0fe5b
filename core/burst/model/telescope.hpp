#pragma once

#include "core/burst/model/simulation.hpp"
#include "core/scenario/scenario.hpp"

namespace cw::burst {

/// What a scenario without files simulates, with nothing left automatic. Throws InputError.
Simulation simulationOf(const Scenario& scenario);

/// Whether one of its pulses may go beyond what 8 bits hold.
bool maySaturate(const Simulation& simulation);

} // namespace cw::burst
