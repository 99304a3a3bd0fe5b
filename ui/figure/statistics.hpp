#pragma once

#include "core/run/report.hpp"
#include "ui/figure/look.hpp"

#include <QLineF>
#include <QRectF>

#include <stop_token>

namespace cw::ui {

/// The number of cells whose centres lie in the region and, if there are any, the mean, peak and
/// standard deviation of their power and their equivalent number of looks. A linear raster gives
/// those of its values, and no looks. Throws Cancelled.
std::vector<Figure> regionFigures(const Raster& raster, const QRectF& region,
                                  const std::stop_token& stop = {});

/// What a profile runs along: the distance on a map, or else the axis with more cells to cross.
PlotAxis profileAxis(const RasterInfo& info, const QLineF& line);

/// The value of each cell that the line crosses, against profileAxis of `chart`.
Curve profileOf(const Raster& raster, const RasterInfo& chart, QLineF line, Quantity quantity);

} // namespace cw::ui
