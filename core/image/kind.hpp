#pragma once

#include "core/run/kind.hpp"

namespace cw::image {

/// Finished images, to inspect or to interfere.
const Kind& kind();

} // namespace cw::image
