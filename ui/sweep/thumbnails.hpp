#pragma once

#include "core/base/raster.hpp"
#include "ui/figure/look.hpp"

#include <map>

namespace cw::ui {

/// By the index of their point.
using Thumbnails = std::map<std::size_t, std::shared_ptr<const Raster>>;

/// The raster with at most `side` cells along each axis, and its peaks.
std::shared_ptr<const Raster> shrunk(const Raster& raster, int side);

/// Limits that suit them all together, so that equal levels look the same in each.
Look commonLook(const Thumbnails& thumbnails);

} // namespace cw::ui
