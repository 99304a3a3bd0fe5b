#include "ui/figure/axes_painter.hpp"

#include "ui/text.hpp"

namespace cw::ui {

QString axisTitle(const QString& label, std::string_view unit) {
    return unit.empty() ? label : label + " (" + toQt(unit) + ")";
}

QFont figureFont(int pixelSize) {
    QFont font;
    font.setPixelSize(std::max(1, pixelSize));
    font.setHintingPreference(QFont::PreferNoHinting);
    font.setStyleStrategy(QFont::NoSubpixelAntialias);
    return font;
}

void AxesPainter::text(QPointF anchor, Qt::Alignment alignment, const QString& words) {
    target_.drawText(QRectF(anchor, QSizeF(0, 0)),
                     static_cast<int>(alignment) | Qt::TextDontClip | Qt::TextSingleLine, words);
}

void AxesPainter::uprightText(QPointF centre, const QString& words, double room) {
    target_.save();
    target_.translate(centre);
    target_.rotate(-90);
    text({}, Qt::AlignCenter,
         QFontMetricsF(target_.font()).elidedText(words, Qt::ElideMiddle, room));
    target_.restore();
}

void AxesPainter::rule(const QRectF& rect, const QColor& colour) {
    target_.setRenderHint(QPainter::Antialiasing, false);
    target_.fillRect(rect, colour);
    target_.setRenderHint(QPainter::Antialiasing, true);
}

void AxesPainter::outline(const QRectF& inner) {
    const double width = target_.pen().widthF();
    const QColor ink = target_.pen().color();
    const QRectF outer = inner.adjusted(-width, -width, width, width);
    rule({outer.topLeft(), QPointF(outer.right(), inner.top())}, ink);
    rule({QPointF(outer.left(), inner.bottom()), outer.bottomRight()}, ink);
    rule({outer.topLeft(), QPointF(inner.left(), outer.bottom())}, ink);
    rule({QPointF(inner.right(), outer.top()), outer.bottomRight()}, ink);
}

void AxesPainter::mark(QPointF at, QPointF outwards, Qt::Alignment alignment,
                       const QString& label) {
    const double line = QFontMetricsF(target_.font()).height();
    const QPointF across = outwards.transposed() * target_.pen().widthF() / 2;
    rule(QRectF(at - across, at + across + outwards * tickLength * line).normalized(),
         target_.pen().color());
    text(at + outwards * labelGap * line, alignment, label);
}

} // namespace cw::ui
