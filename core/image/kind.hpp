#pragma once

#include "core/run/kind.hpp"

namespace cw::image {

/// Finished images, to inspect or to interfere. It adopts a file with an image, whatever else that
/// holds.
const Kind& kind();

} // namespace cw::image
