#pragma once

#include "core/base/raster.hpp"
#include "core/run/report.hpp"

#include <array>

namespace cw::image {

/// Measures the strongest peak within some pixels of a place. Only the pixels are known, so the
/// cuts lie along the axes, and the carrier is estimated. `widths` are those expected along x and
/// y.
Measurement measurePoint(const Raster& image, double x, double y, std::size_t reach,
                         const std::array<std::optional<double>, 2>& widths);

} // namespace cw::image
