#include "ui/figure/viewport.hpp"

#include "ui/text.hpp"

#include <algorithm>

namespace cw::ui {
namespace {

/// The first of the cells whose centres lie from `low` to `high`, and their number.
std::pair<std::size_t, std::size_t> centresBetween(const Axis& axis, double low, double high) {
    const auto count = static_cast<double>(axis.count);
    const double first = std::clamp(std::ceil((low - axis.start) / axis.step), 0.0, count);
    const double end = std::clamp(std::floor((high - axis.start) / axis.step) + 1, first, count);
    return {static_cast<std::size_t>(first), static_cast<std::size_t>(end - first)};
}

Axis redivided(const Axis& axis, std::size_t first, std::size_t count, int parts) {
    const double step = axis.step * (static_cast<double>(count) / parts);
    return {axis.at(first) + (step - axis.step) / 2, step, static_cast<std::size_t>(parts)};
}

} // namespace

QRectF extentOf(const RasterInfo& info) {
    const Axis& x = info.x.values;
    const Axis& y = info.y.values;
    return {x.start - x.step / 2, y.start - y.step / 2, x.step * static_cast<double>(x.count),
            y.step * static_cast<double>(y.count)};
}

std::optional<std::size_t> cellAt(const Axis& axis, double position) {
    const double index = std::floor((position - axis.start) / axis.step + 0.5);
    if (index >= 0 && index < static_cast<double>(axis.count)) {
        return static_cast<std::size_t>(index);
    }
    return std::nullopt;
}

std::optional<Complex> valueAt(const Raster& raster, QPointF position) {
    const auto column = cellAt(raster.info().x.values, position.x());
    const auto row = cellAt(raster.info().y.values, position.y());
    if (!column || !row) {
        return std::nullopt;
    }
    Complex value;
    raster.read({*column, *row, 1, 1}, {&value, 1});
    return value;
}

QPointF nearestCentre(const RasterInfo& info, QPointF position) {
    const auto centre = [](const Axis& axis, double value) {
        return axis.at(cellAt(axis, axis.clamp(value)).value_or(0));
    };
    return {centre(info.x.values, position.x()), centre(info.y.values, position.y())};
}

PixelRect allCells(const RasterInfo& info) {
    return {0, 0, info.x.values.count, info.y.values.count};
}

PixelRect cellsWithin(const RasterInfo& info, const QRectF& region) {
    const auto [x, width] = centresBetween(info.x.values, region.left(), region.right());
    const auto [y, height] = centresBetween(info.y.values, region.top(), region.bottom());
    return {x, y, width, height};
}

PixelRect cellsTouching(const RasterInfo& info, const QRectF& region) {
    constexpr double nearlyHalf = 0.4999; // so that a shared edge does not count
    const double x = nearlyHalf * info.x.values.step;
    const double y = nearlyHalf * info.y.values.step;
    return cellsWithin(info, region.adjusted(-x, -y, x, y));
}

QSize sizeOf(const PixelRect& cells) {
    return {static_cast<int>(cells.width), static_cast<int>(cells.height)};
}

RasterInfo partOf(const RasterInfo& info, const PixelRect& cells, QSize size) {
    RasterInfo part = info;
    part.x.values = redivided(info.x.values, cells.x, cells.width, size.width());
    part.y.values = redivided(info.y.values, cells.y, cells.height, size.height());
    return part;
}

QString axesKey(const RasterInfo& info) {
    return toQt(info.x.label + '\n' + info.x.unit + '\n' + info.y.label + '\n' + info.y.unit);
}

Viewport Viewport::fitting(const RasterInfo& info, const QRectF& region, const QRectF& area) {
    const double x = area.width() / region.width();
    const double y = area.height() / region.height();
    return info.isMap() ? Viewport{area, region.center(), std::min(x, y), std::min(x, y)}
                        : Viewport{area, region.center(), x, y};
}

QPointF Viewport::toPixel(QPointF position) const {
    const QPointF offset = position - centre;
    return area.center() + QPointF(offset.x() * scale, -offset.y() * yScale);
}

QPointF Viewport::toPosition(QPointF pixel) const {
    const QPointF offset = pixel - area.center();
    return centre + QPointF(offset.x() / scale, -offset.y() / yScale);
}

QRectF Viewport::toPixels(const QRectF& region) const {
    return {toPixel(region.bottomLeft()), toPixel(region.topRight())};
}

QRectF Viewport::toRegion(const QRectF& pixels) const {
    return {toPosition(pixels.bottomLeft()), toPosition(pixels.topRight())};
}

QRectF Viewport::frame(const RasterInfo& info) const {
    return toPixels(shown.value_or(extentOf(info))) & area;
}

} // namespace cw::ui
