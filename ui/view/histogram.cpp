#include "ui/view/histogram.hpp"

#include "ui/figure/ticks.hpp"
#include "ui/view/coloured.hpp"

#include <QMouseEvent>
#include <QPainter>

namespace cw::ui {
namespace {

constexpr double rampHeight = 0.5; // lines of text
constexpr double handleReach = 10; // pixels

} // namespace

Histogram::Histogram(Coloured& view) : view_(view) {
    setObjectName("histogram");
    setAccessibleName("Histogram");
    setToolTip("Drag a handle to set a limit. Double-click for the automatic stretch.");
    setMouseTracking(true);
    setFixedHeight(qRound(4.8 * fontMetrics().height()));
}

Interval Histogram::span() const {
    if (drag_) {
        return drag_->span;
    }
    const Stretch& stretch = view_.stretch();
    const Distribution& values = view_.distribution();
    Interval all{stretch.low, std::max(stretch.high, stretch.peak)};
    if (stretch.quantity == Quantity::value) {
        // A lone peak must not squeeze the rest, and the axis holds still while frames pass.
        const double reach = (stretch.high - stretch.low) / 3;
        return {stretch.low - reach, stretch.high + reach};
    }
    if (stretch.quantity == Quantity::change || stretch.quantity == Quantity::valueChange) {
        all = {std::min(stretch.low, -stretch.high), std::max(stretch.high, -stretch.low)};
        return {1.5 * all.low, 1.5 * all.high};
    }
    if (!values.values.empty()) {
        all.low = std::min(all.low, std::max(values.quantile(0.003), all.high - 120));
    }
    if (view_.showsFrames()) { // so that the axis holds still
        all.low = 10 * std::floor(all.low / 10);
    }
    const double margin = (all.high - all.low) / (stretch.quantity == Quantity::level ? 16 : 50);
    return {all.low - margin, all.high + margin};
}

QRectF Histogram::chart() const {
    return QRectF(rect()).adjusted(0, 0, 0, -(rampHeight + 1.1) * fontMetrics().height());
}

double Histogram::xOf(double value) const {
    const auto [low, high] = span();
    return (value - low) / (high - low) * width();
}

void Histogram::paintCounts(QPainter& painter) const {
    const QRectF area = chart();
    std::vector<double> counts(static_cast<std::size_t>(width() / 3 + 1));
    const auto [low, high] = span();
    const auto bins = static_cast<double>(counts.size());
    for (const double value : view_.distribution().values) {
        if (const double bin = (value - low) / (high - low) * bins; bin >= 0 && bin < bins) {
            ++counts[static_cast<std::size_t>(bin)];
        }
    }
    const double most = std::max(1.0, std::ranges::max(counts));
    QPolygonF outline{area.bottomLeft()};
    for (std::size_t i = 0; i < counts.size(); ++i) {
        // The root keeps the few bright cells in sight.
        const double y = area.bottom() - 0.92 * area.height() * std::sqrt(counts[i] / most);
        outline << QPointF(static_cast<double>(i) / bins * width(), y)
                << QPointF(static_cast<double>(i + 1) / bins * width(), y);
    }
    painter.setPen(Qt::NoPen);
    painter.setBrush(palette().color(QPalette::PlaceholderText));
    painter.drawPolygon(outline << area.bottomRight());
}

void Histogram::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const QRectF area = chart();
    painter.fillRect(area, palette().base());
    if (!view_.depiction().raster) {
        return;
    }
    const double line = fontMetrics().height();
    const double left = xOf(view_.stretch().low);
    const double right = xOf(view_.stretch().high);
    const QColor accent = palette().color(QPalette::Highlight);
    painter.setOpacity(0.14);
    painter.fillRect(QRectF(left, 0, right - left, area.height()), accent);
    painter.setOpacity(1);
    paintCounts(painter);

    const QImage& colours = view_.colours();
    const QRectF ramp(0, area.bottom(), width(), rampHeight * line);
    painter.fillRect(ramp, colours.pixelColor(0, 0));
    painter.fillRect(ramp.adjusted(right, 0, 0, 0), colours.pixelColor(colours.width() - 1, 0));
    painter.drawImage(ramp.adjusted(left, 0, right - width(), 0), colours);

    painter.setPen(palette().color(QPalette::PlaceholderText));
    const auto [low, high] = span();
    for (const Tick& tick : ticksBetween(low, high, (high - low) * 3 * line / width())) {
        const double half = fontMetrics().horizontalAdvance(tick.label) / 2.0 + 1;
        const QRectF box(xOf(tick.value) - half, ramp.bottom() + 1, 2 * half, line);
        if (box.left() >= 0 && box.right() <= width()) {
            painter.drawText(box, Qt::AlignCenter, tick.label);
        }
    }
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(accent, 1.5));
    painter.setBrush(palette().base());
    for (const double x : {left, right}) {
        painter.drawLine(QPointF(x, 0), QPointF(x, ramp.bottom()));
        painter.drawRoundedRect(QRectF(x - 0.2 * line, 0.3 * area.height(), 0.4 * line, line), 2,
                                2);
    }
}

Histogram::Handle Histogram::handleAt(double x) const {
    const double left = xOf(view_.stretch().low);
    const double right = xOf(view_.stretch().high);
    if (x > left + handleReach && x < right - handleReach) {
        return Handle::both;
    }
    return x < (left + right) / 2 ? Handle::low : Handle::high;
}

void Histogram::mousePressEvent(QMouseEvent* event) {
    if (view_.depiction().raster && event->button() == Qt::LeftButton) {
        const double x = event->position().x();
        drag_ = Drag{handleAt(x), x, {view_.stretch().low, view_.stretch().high}, span()};
    }
}

void Histogram::mouseMoveEvent(QMouseEvent* event) {
    const double x = event->position().x();
    if (!drag_) {
        setCursor(handleAt(x) == Handle::both ? Qt::OpenHandCursor : Qt::SplitHCursor);
        return;
    }
    const double perPixel = (drag_->span.high - drag_->span.low) / width();
    const double shift = (x - drag_->x) * perPixel;
    Interval limits = drag_->limits;
    if (drag_->handle == Handle::both) {
        limits = {limits.low + shift, limits.high + shift};
    } else if (drag_->handle == Handle::low) {
        limits.low = std::min(limits.low + shift, limits.high - perPixel);
    } else {
        limits.high = std::max(limits.high + shift, limits.low + perPixel);
    }
    Look look = view_.depiction().look;
    look.limits = limits;
    view_.setLook(look);
}

void Histogram::mouseReleaseEvent(QMouseEvent* /*event*/) {
    drag_.reset();
    update();
}

void Histogram::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    view_.setLook(
        {.palette = view_.depiction().look.palette, .quantity = view_.depiction().look.quantity});
}

} // namespace cw::ui
