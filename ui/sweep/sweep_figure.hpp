#pragma once

#include "core/sweep/results.hpp"
#include "ui/figure/drawing.hpp"

namespace cw::ui {

/// A metric's plot above labelled thumbnails of some of the points, on one stretch.
std::shared_ptr<const Drawing> drawingOf(const sweep::Results& results,
                                         const sweep::Metric& metric);

/// For sweep::Settings::shrink. It makes only the thumbnails that the figure shows.
std::function<std::shared_ptr<const Raster>(std::size_t, const Raster&)>
figureThumbnails(const sweep::Plan& plan);

} // namespace cw::ui
