#pragma once

#include "core/run/kind.hpp"

namespace cw::wavefront {

/// Frames of wavefront sensors as they come, and their latency.
const Kind& kind();

} // namespace cw::wavefront
