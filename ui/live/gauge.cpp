#include "ui/live/gauge.hpp"

#include "core/scenario/units.hpp"
#include "ui/figure/ticks.hpp"
#include "ui/plot/traces.hpp"
#include "ui/text.hpp"
#include "ui/widgets.hpp"

#include <QPainter>

namespace cw::ui {
namespace {

constexpr double secondsPlotted = 60;
constexpr std::size_t mostPoints = 600;

/// With a share counted from 0 to 1, as the scales have it.
Figure plain(Figure figure) {
    if (figure.unit == "%") {
        figure.value /= 100;
        figure.unit.clear();
    }
    return figure;
}

} // namespace

Gauge::Gauge(const QString& key, QString title, Scale scale)
    : title_(std::move(title)), scale_(scale) {
    setObjectName("stream." + key);
    setAccessibleName(title_);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void Gauge::add(double time, const Figure& figure) {
    if (std::isfinite(figure.value)) {
        points_.emplace_back(time, plain(figure).value);
    }
    while (!points_.empty() &&
           (points_.front().x() < time - secondsPlotted || points_.size() > mostPoints)) {
        points_.pop_front();
    }
    setFigure(figure);
}

void Gauge::setFigure(std::optional<Figure> figure) {
    figure_ = figure ? std::optional(plain(*std::move(figure))) : std::nullopt;
    setAccessibleDescription(reading());
    update();
}

void Gauge::setRemark(const QString& remark) {
    remark_ = remark;
    update();
}

void Gauge::clear() {
    points_.clear();
    remark_.clear();
    setFigure({});
}

QString Gauge::textOf(double value) const {
    const std::string unit = figure_ ? figure_->unit : "";
    const bool isShare = unit.empty();
    // A fourth digit would only flicker.
    const double shown = QString::number(isShare ? 100 * value : value, 'g', 3).toDouble();
    return toQt(formatFigure(shown, isShare ? "%" : unit));
}

QString Gauge::reading() const {
    return figure_ && std::isfinite(figure_->value) ? textOf(figure_->value) : "–";
}

QSize Gauge::minimumSizeHint() const {
    return QSize(6, 5) * fontMetrics().height();
}

void Gauge::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const double line = fontMetrics().height();
    painter.setPen(Qt::NoPen);
    painter.setBrush(palette().base());
    painter.drawRoundedRect(rect(), 4, 4);
    const QRectF inside = QRectF(rect()).adjusted(line / 2, line / 4, -line / 2, -line / 3);
    painter.setPen(palette().color(QPalette::PlaceholderText));
    painter.drawText(inside, Qt::AlignLeft, title_);
    QFont large = font();
    large.setBold(true);
    const double room = inside.width() / QFontMetricsF(large).horizontalAdvance(reading());
    large.setPointSizeF(std::min(room, 1.2) * QFontInfo(font()).pointSizeF());
    painter.setFont(large);
    const bool alarms = figure_ && figure_->value > scale_.alarm;
    painter.setPen(alarms ? colourOf(Tone::warning) : palette().color(QPalette::Text));
    painter.drawText(inside.adjusted(0, line, 0, 0), Qt::AlignLeft, reading());
    if (figure_ && !points_.empty()) {
        paintPlot(painter, inside.adjusted(0, 2.3 * line, 0, 0));
    }
}

void Gauge::paintPlot(QPainter& painter, const QRectF& room) const {
    QFont small = font();
    small.setPointSizeF(0.8 * QFontInfo(font()).pointSizeF());
    // The words stand above the top line, where the curve never gets.
    const QRectF area = room.adjusted(0, QFontMetricsF(small).height() + 1, 0, 0);
    const double most = std::ranges::max(points_, {}, &QPointF::y).y();
    const double top = roundStep(std::max(most, scale_.leastTop));
    // A young run fills the width too.
    const double span = std::max(points_.back().x() - points_.front().x(), secondsPlotted / 6);
    QPolygonF curve;
    for (const QPointF& point : points_) {
        curve << QPointF(area.right() - area.width() * (points_.back().x() - point.x()) / span,
                         area.bottom() - area.height() * point.y() / top);
    }
    const PlotStyle style{palette().color(QPalette::Base), palette().color(QPalette::Text), font()};
    painter.setPen(QPen(style.shade(0.15F), 0));
    painter.drawLine(area.topLeft(), area.topRight());
    painter.drawLine(area.bottomLeft(), area.bottomRight());
    QColor ink = most > scale_.alarm ? colourOf(Tone::warning) : style.colour({});
    painter.setPen(QPen(ink, 0));
    painter.drawPolyline(curve);
    ink.setAlphaF(0.2F);
    painter.setPen(Qt::NoPen);
    painter.setBrush(ink);
    const QPointF foot(curve.first().x(), area.bottom());
    painter.drawPolygon(curve << area.bottomRight() << foot);
    painter.setFont(small);
    painter.setPen(palette().color(QPalette::PlaceholderText));
    painter.drawText(room, Qt::AlignLeft, textOf(top));
    if (QFontMetricsF(small).horizontalAdvance(textOf(top) + ' ' + remark_) < area.width()) {
        painter.drawText(room, Qt::AlignRight, remark_);
    }
}

} // namespace cw::ui
