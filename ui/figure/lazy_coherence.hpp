#pragma once

#include "core/base/raster.hpp"

namespace cw::ui {

/// The coherence of two rasters with the same cells. It computes squares of them when they are
/// first read, and keeps them.
std::shared_ptr<const Raster> lazyCoherence(std::shared_ptr<const Raster> first,
                                            std::shared_ptr<const Raster> second);

} // namespace cw::ui
