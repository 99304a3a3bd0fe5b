#pragma once

// What the window must know of a scenario's input. Nothing here opens it.

#include "core/run/liveness.hpp"

namespace cw::ui {

/// Whether packets are the input, live or not.
bool takesPackets(const Scenario& scenario);

/// Whether it is live only for show, so that nothing is lost when its run ends.
bool isRehearsal(const Scenario& scenario);

/// Whether a run would take packets from other machines.
bool listensBeyondLoopback(const Scenario& scenario);

} // namespace cw::ui
