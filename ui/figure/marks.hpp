#pragma once

#include "core/run/report.hpp"
#include "ui/figure/depiction.hpp"
#include "ui/figure/viewport.hpp"

class QPainter;

namespace cw::ui {

/// The spans along both axes and, on a map, the length and the angle from x towards y.
std::vector<Figure> rulerFigures(const RasterInfo& info, const QLineF& line);

/// Draws over the raster: the marks, and the line and labels of a wipe.
void paintMarks(QPainter& painter, const Depiction& depiction, const Viewport& viewport);

/// Points at `pixel` from the edges of the frame. Lines would hide trails, which run along an axis.
void paintCrossing(QPainter& painter, QPointF pixel, const QRectF& frame);

/// Light text on a dark ground, which reads over any colours. `side` says which of the tag's
/// edges lie at `anchor`; it moves to stay within `bounds`.
void paintTag(QPainter& painter, const QString& text, QPointF anchor, Qt::Alignment side,
              const QRectF& bounds);

/// A line that shows over any colours.
void paintOutline(QPainter& painter, const QPainterPath& path, const QColor& colour = Qt::white);

} // namespace cw::ui
