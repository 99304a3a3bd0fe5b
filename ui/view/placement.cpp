#include "ui/view/placement.hpp"

#include <QWidget>

namespace cw::ui {

Placement::Placement(const QWidget& widget, const Viewport& view, const QRectF& extent,
                     const QRectF& target) {
    const double ratio = widget.devicePixelRatioF();
    const QPoint topLeft = (target.topLeft() * ratio).toPoint();
    const QPoint bottomRight = (target.bottomRight() * ratio).toPoint();
    const auto fraction = [&](QPointF pixel) {
        const QPointF offset = view.toPosition(pixel) - extent.topLeft();
        return QPointF(offset.x() / extent.width(), offset.y() / extent.height());
    };
    pixels = {
        {topLeft.x(), qRound(widget.height() * ratio) - bottomRight.y()},
        QSize(bottomRight.x() - topLeft.x(), bottomRight.y() - topLeft.y()).expandedTo({1, 1})};
    part = {fraction(target.bottomLeft()), fraction(target.topRight())};
}

} // namespace cw::ui
