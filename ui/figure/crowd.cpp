#include "ui/figure/crowd.hpp"

#include <QImage>
#include <QPainter>

namespace cw::ui {
namespace {

constexpr qsizetype mostDrawnSingly = 1000;

/// How much of each pixel the stamp covers, with its corner at any of these pixels.
QImage coverageOf(const QImage& stamp, const QPolygon& corners, const QRect& bounds) {
    QImage layer(bounds.size() + stamp.size(), QImage::Format_Indexed8);
    if (layer.isNull()) {
        throw std::bad_alloc();
    }
    layer.fill(0);
    const qsizetype pitch = layer.bytesPerLine();
    const qsizetype stampPitch = stamp.bytesPerLine();
    const int side = stamp.width();
    for (const QPoint corner : corners) {
        const uchar* from = stamp.constBits();
        uchar* to = layer.scanLine(corner.y() - bounds.top()) + (corner.x() - bounds.left());
        for (int y = 0; y < side; ++y, from += stampPitch, to += pitch) {
            std::transform(from, from + side, to, to, std::ranges::max);
        }
    }
    return layer;
}

} // namespace

void paintAtEach(QPainter& painter, const QPolygonF& places, const QColor& colour, double reach,
                 const std::function<void(QPainter&, QPointF)>& paintMark) {
    if (places.size() <= mostDrawnSingly) {
        for (const QPointF place : places) {
            paintMark(painter, place);
        }
        return;
    }
    const double ratio = painter.device()->devicePixelRatio();
    const int half = qCeil(reach * ratio);
    QImage stamp(2 * half + 1, 2 * half + 1, QImage::Format_Alpha8);
    stamp.fill(0);
    QPainter onStamp(&stamp);
    onStamp.setRenderHint(QPainter::Antialiasing);
    onStamp.translate(half + 0.5, half + 0.5);
    onStamp.scale(ratio, ratio);
    paintMark(onStamp, {});
    onStamp.end();

    QPolygon corners;
    corners.reserve(places.size());
    for (const QPointF place : places) {
        corners << QPoint(qFloor(place.x() * ratio) - half, qFloor(place.y() * ratio) - half);
    }
    const QRect bounds = corners.boundingRect();
    QImage layer = coverageOf(stamp, corners, bounds);
    layer.setColorCount(256);
    for (int alpha = 0; alpha < 256; ++alpha) {
        layer.setColor(alpha, qRgba(colour.red(), colour.green(), colour.blue(), alpha));
    }
    painter.drawImage(QRectF(QPointF(bounds.topLeft()) / ratio, QSizeF(layer.size()) / ratio),
                      layer.convertToFormat(QImage::Format_ARGB32_Premultiplied));
}

} // namespace cw::ui
