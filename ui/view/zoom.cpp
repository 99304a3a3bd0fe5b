#include "ui/view/zoom.hpp"

#include "ui/figure/look.hpp"

#include <algorithm>

namespace cw::ui {
namespace {

constexpr double mostPixelsPerCell = 128;

/// Brings the scales of `view` down to where a cell is large enough.
Viewport notTooClose(const RasterInfo& info, Viewport view) {
    const Viewport fitted = Viewport::fitting(info, extentOf(info), view.area);
    const double x = std::max(mostPixelsPerCell / info.x.values.step, fitted.scale);
    const double y = std::max(mostPixelsPerCell / info.y.values.step, fitted.yScale);
    view.scale = std::min(view.scale, info.isMap() ? std::max(x, y) : x);
    view.yScale = std::min(view.yScale, info.isMap() ? std::max(x, y) : y);
    return view;
}

double between(double value, double low, double high) {
    return std::max(low, std::min(value, high));
}

} // namespace

Zoom Zoom::scaled(const RasterInfo& info, const Viewport& from, QPointF pixel, double factor) {
    Viewport to{from.area, from.centre, from.scale * factor, from.yScale * factor};
    if (factor > 1 && info.isOverNoise && !info.isMap()) {
        // Thousands of cells by a few dozen: the coarse axis waits until the cells are square.
        const double side = std::min(to.scale * info.x.values.step, to.yScale * info.y.values.step);
        to.scale = std::max(from.scale, side / info.x.values.step);
        to.yScale = std::max(from.yScale, side / info.y.values.step);
    }
    to = notTooClose(info, to);
    const Viewport fitted = Viewport::fitting(info, extentOf(info), from.area);
    constexpr double slack = 1 + 1e-9;
    if (factor < 1 && to.scale <= fitted.scale * slack && to.yScale <= fitted.yScale * slack) {
        return {};
    }
    to.centre += from.toPosition(pixel) - to.toPosition(pixel);
    return Zoom(to);
}

Zoom Zoom::centred(Viewport from, QPointF position) {
    from.centre = position;
    return Zoom(from);
}

Zoom Zoom::onto(const RasterInfo& info, const Viewport& from, const QRectF& region) {
    return Zoom(notTooClose(info, Viewport::fitting(info, region, from.area)));
}

Viewport Zoom::viewport(const RasterInfo& info, const QRectF& area) const {
    QRectF centres = extentOf(info);
    Viewport view = Viewport::fitting(info, centres, area);
    if (!wanted_) {
        return view;
    }
    if (info.isMap()) {
        view.scale = view.yScale = wanted_->scale;
    } else {
        view.scale = std::max(view.scale, wanted_->scale);
        view.yScale = std::max(view.yScale, wanted_->yScale);
        const double x = area.width() / view.scale / 2;
        const double y = area.height() / view.yScale / 2;
        centres.adjust(x, y, -x, -y);
    }
    view.centre = {between(wanted_->centre.x(), centres.left(), centres.right()),
                   between(wanted_->centre.y(), centres.top(), centres.bottom())};
    return view;
}

bool Zoom::suits(const RasterInfo& info) const {
    return !wanted_ || extentOf(info).contains(wanted_->centre);
}

std::optional<Viewport> insetFor(const RasterInfo& info, const Viewport& viewport) {
    const QRectF extent = extentOf(info);
    const QRectF& area = viewport.area;
    const QRectF frame = viewport.frame(info);
    const double side = std::min(area.width(), area.height()) / 5;
    QSizeF size((info.isOverNoise ? 2 : 1.3) * side, side);
    if (info.isMap()) {
        size = extent.size().scaled(size, Qt::KeepAspectRatio).expandedTo({side / 5, side / 5});
    }
    size = size.toSize();
    if (area.adjusted(-1, -1, 1, 1).contains(viewport.toPixels(extent)) || side < 24 ||
        frame.width() < 2 * size.width() || frame.height() < 2 * size.height()) {
        return std::nullopt;
    }
    const QPointF corner = frame.topRight() + QPointF(-size.width() - side / 14, side / 14);
    return Viewport{{corner.toPoint(), size},
                    extent.center(),
                    size.width() / extent.width(),
                    size.height() / extent.height()};
}

} // namespace cw::ui
