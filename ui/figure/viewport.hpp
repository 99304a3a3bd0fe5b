#pragma once

#include "core/base/raster.hpp"

#include <QRect>

#include <optional>

namespace cw::ui {

// Positions are in a raster's own units, and a rectangle of them has its lowest y at top().

/// The outer edges of the cells.
QRectF extentOf(const RasterInfo& info);

/// The cell that covers a position.
std::optional<std::size_t> cellAt(const Axis& axis, double position);
std::optional<Complex> valueAt(const Raster& raster, QPointF position);
/// The middle of the nearest cell.
QPointF nearestCentre(const RasterInfo& info, QPointF position);

PixelRect allCells(const RasterInfo& info);
/// The cells whose centres lie in the region. There may be none.
PixelRect cellsWithin(const RasterInfo& info, const QRectF& region);
/// The cells of which any part does.
PixelRect cellsTouching(const RasterInfo& info, const QRectF& region);
QSize sizeOf(const PixelRect& cells);

/// The same stretch of both axes as `cells`, divided into `size` cells.
RasterInfo partOf(const RasterInfo& info, const PixelRect& cells, QSize size);

/// The same for rasters on which a position means the same.
QString axesKey(const RasterInfo& info);

/// Maps a raster's coordinates (y up) to a painter's (y down).
struct Viewport {
    /// Where the raster may be drawn.
    QRectF area;
    /// The position shown at the middle of the area.
    QPointF centre;
    /// Pixels per unit of x and of y. They are equal for a map.
    double scale = 1;
    double yScale = 1;
    /// Crops the raster, which otherwise reaches as far as the area lets it.
    std::optional<QRectF> shown{};

    /// As large as fits. Only a map keeps its shape.
    static Viewport fitting(const RasterInfo& info, const QRectF& region, const QRectF& area);

    [[nodiscard]] QPointF toPixel(QPointF position) const;
    [[nodiscard]] QPointF toPosition(QPointF pixel) const;
    [[nodiscard]] QRectF toPixels(const QRectF& region) const;
    [[nodiscard]] QRectF toRegion(const QRectF& pixels) const;
    /// The part of the area that the raster covers.
    [[nodiscard]] QRectF frame(const RasterInfo& info) const;
};

} // namespace cw::ui
