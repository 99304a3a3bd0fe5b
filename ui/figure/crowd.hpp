#pragma once

#include <QColor>
#include <QPolygonF>

#include <functional>

class QPainter;

namespace cw::ui {

/// Paints one mark at each place. `paintMark` draws it round a point, in `colour` and no further
/// than `reach`. A crowd of them becomes one image, as it would take seconds to draw and megabytes
/// in SVG.
void paintAtEach(QPainter& painter, const QPolygonF& places, const QColor& colour, double reach,
                 const std::function<void(QPainter&, QPointF)>& paintMark);

} // namespace cw::ui
