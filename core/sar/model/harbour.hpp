#pragma once

#include "core/io/picture.hpp"

namespace cw::sar {

/// An invented harbour town with fields and an airstrip, lit from the left. Walls and ships are
/// brighter than 1.
Picture harbour();

} // namespace cw::sar
