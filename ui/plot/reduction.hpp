#pragma once

#include "core/base/plot.hpp"
#include "ui/figure/viewport.hpp"

#include <QPolygonF>

/// Curves as shapes in pixels, with no more points than the eye can tell apart. They are cut at
/// the viewport's area, since Qt's SVG files do not clip.
namespace cw::ui {

/// The unbroken stretches of a curve, with the lowest and the highest value of each column of
/// pixels. `column` is a column's width. A stretch may be a single point.
std::vector<QPolygonF> reducedLines(const Curve& curve, const Viewport& viewport, double column);

/// The outlines of a band's unbroken stretches.
std::vector<QPolygonF> reducedAreas(const Curve& curve, const Viewport& viewport, double column);

/// One value from each square of side `cell` that holds any.
QPolygonF reducedDots(const Curve& curve, const Viewport& viewport, double cell);

} // namespace cw::ui
