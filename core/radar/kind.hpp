#pragma once

#include "core/run/kind.hpp"

namespace cw::radar {

/// Pulse-Doppler and FMCW radar: simulates samples or reads recorded ones, and finds the targets.
const Kind& kind();

} // namespace cw::radar
