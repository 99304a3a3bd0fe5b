#pragma once

#include "core/run/kind.hpp"

namespace cw::burst {

/// Searches recorded or simulated spectra for dispersed bursts.
const Kind& kind();

} // namespace cw::burst
