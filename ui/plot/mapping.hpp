#pragma once

#include <QRect>

#include <optional>

namespace cw::ui {

/// Maps a plot's coordinates (y up) to a painter's (y down).
struct Mapping {
    QRectF area;
    /// The position shown at the middle of the area.
    QPointF centre;
    /// Pixels per unit of x and of y.
    double scale = 1;
    double yScale = 1;

    [[nodiscard]] QPointF toPixel(QPointF position) const {
        const QPointF offset = position - centre;
        return area.center() + QPointF(offset.x() * scale, -offset.y() * yScale);
    }
    [[nodiscard]] QPointF toPosition(QPointF pixel) const {
        const QPointF offset = pixel - area.center();
        return centre + QPointF(offset.x() / scale, -offset.y() / yScale);
    }
    [[nodiscard]] QRectF toPixels(const QRectF& region) const {
        return {toPixel(region.bottomLeft()), toPixel(region.topRight())};
    }
    [[nodiscard]] QRectF toRegion(const QRectF& pixels) const {
        return {toPosition(pixels.bottomLeft()), toPosition(pixels.topRight())};
    }
};

} // namespace cw::ui
