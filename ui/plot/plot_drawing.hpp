#pragma once

#include "ui/figure/drawing.hpp"
#include "ui/plot/plot_frame.hpp"

namespace cw::ui {

/// `range` has its lowest y at top(). The numbers are all of the plot's, whatever the range.
std::shared_ptr<const Drawing> drawingOf(std::shared_ptr<const PlotData> data, const QRectF& range,
                                         const PlotMarks& marks = {});

/// The fitted view.
std::shared_ptr<const Drawing> drawingOf(Plot plot);

} // namespace cw::ui
