#pragma once

#include "core/run/kind.hpp"

namespace cw::lunar {

/// Bistatic radar of the Moon: a transmitter on Earth and a receiver in lunar orbit.
const Kind& kind();

} // namespace cw::lunar
