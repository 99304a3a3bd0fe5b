#include "ui/figure/annotations.hpp"

#include "ui/figure/axes_painter.hpp"
#include "ui/figure/ticks.hpp"
#include "ui/text.hpp"

#include <algorithm>
#include <cmath>

namespace cw::ui {
namespace {

// Lengths are in lines of text, so that the layout follows the font.
constexpr double barGap = 1.1;
constexpr double barWidth = 1;
constexpr double bearingPitch = 1.7;
constexpr double bearingRadius = 0.7;
constexpr double bearingPitchInRow = 2.9;
constexpr double underAxis = 3.2;
constexpr double smallestSide = 22;

double widestLabel(const QFontMetricsF& font, double low, double high, double step) {
    return font.horizontalAdvance(numberText(-std::max(std::abs(low), std::abs(high)), step));
}

std::vector<Tick> barTicks(const Stretch& stretch, double leastStep) {
    if (stretch.quantity != Quantity::phase || stretch.low != -180 || stretch.high != 180) {
        return ticksBetween(stretch.low, stretch.high, leastStep);
    }
    std::vector<Tick> quarters;
    for (int angle = -180; angle <= 180; angle += leastStep > 90 ? 180 : 90) {
        quarters.push_back({static_cast<double>(angle), numberText(angle, 1)});
    }
    return quarters;
}

bool overflows(const Stretch& stretch) {
    return stretch.peak > stretch.high + 1e-3;
}

class Annotator : AxesPainter {
public:
    Annotator(QPainter& painter, const Depiction& depiction, const Viewport& viewport)
        : AxesPainter(painter), painter_(painter), depiction_(depiction),
          info_(depiction.raster->info()), viewport_(viewport), font_(painter.font()),
          line_(font_.height()), ink_(painter.pen().color()), frame_(viewport.frame(info_)),
          span_(spanAround(frame_)) {}

    /// It may reach so many lines beyond the frame.
    void title(double left, double right) {
        const QFont plain = painter_.font();
        QFont bold = plain;
        bold.setBold(true);
        painter_.setFont(bold);
        const QFontMetricsF font(bold);
        const QString title = font.elidedText(depiction_.title(), Qt::ElideMiddle,
                                              span_.width() + (left + right) * line_);
        const double middle = std::min(span_.center().x(), span_.right() + right * line_ -
                                                               font.horizontalAdvance(title) / 2);
        text({middle, frame_.top() - 0.6 * line_}, Qt::AlignHCenter | Qt::AlignBottom, title);
        painter_.setFont(plain);
    }

    void axes() {
        outline(frame_);
        const auto [x, y] = unitsFor(info_);
        const QRectF seen = viewport_.toRegion(frame_);
        const double left = seen.left() / x.factor;
        const double right = seen.right() / x.factor;
        const double perPixel = 1 / (viewport_.scale * x.factor);
        const double widest = widestLabel(font_, left, right, 4 * line_ * perPixel);
        const double xStep = std::max(std::min(4 * line_, span_.width() / 5), widest + line_);
        for (const Tick& tick : ticksBetween(left, right, xStep * perPixel)) {
            const QPointF at(viewport_.toPixel({tick.value * x.factor, 0}).x(), frame_.bottom());
            mark(at, {0, 1}, Qt::AlignHCenter | Qt::AlignTop, tick.label);
        }
        text({frame_.center().x(), frame_.bottom() + 1.8 * line_}, Qt::AlignHCenter | Qt::AlignTop,
             axisTitle(toQt(info_.x.label), x.symbol));

        // One step for both axes where they share a scale.
        const double yStep =
            info_.isMap() ? xStep : std::clamp(frame_.height() / 6, 1.4 * line_, 3 * line_);
        double labelWidth = 0;
        for (const Tick& tick : ticksBetween(seen.top() / y.factor, seen.bottom() / y.factor,
                                             yStep / (viewport_.yScale * y.factor))) {
            const QPointF at(frame_.left(), viewport_.toPixel({0, tick.value * y.factor}).y());
            mark(at, {-1, 0}, Qt::AlignRight | Qt::AlignVCenter, tick.label);
            labelWidth = std::max(labelWidth, font_.horizontalAdvance(tick.label));
        }
        sideTitle({frame_.left() - labelWidth - 1.4 * line_, frame_.center().y()},
                  axisTitle(toQt(info_.y.label), y.symbol));
    }

    [[nodiscard]] QRectF barBeside() const {
        return {span_.right() + barGap * line_, span_.top(), barWidth * line_,
                bearingsTop() - span_.top()};
    }

    void colourBar(const QRectF& bar, const Stretch& stretch, const QImage& colours) {
        painter_.drawImage(bar, colours.transformed(QTransform().rotate(-90)));
        outline(bar);
        if (overflows(stretch)) {
            overflowCap({bar.topLeft(), bar.topRight()}, {0, -1}, colours);
        }
        const double perUnit = bar.height() / (stretch.high - stretch.low);
        const double leastStep =
            std::max({std::min(2.5 * line_, bar.height() / 5), 1.2 * line_, bar.height() / 12});
        double labelWidth = 0;
        for (const Tick& tick : barTicks(stretch, leastStep / perUnit)) {
            mark({bar.right(), bar.bottom() - (tick.value - stretch.low) * perUnit}, {1, 0},
                 Qt::AlignLeft | Qt::AlignVCenter, tick.label);
            labelWidth = std::max(labelWidth, font_.horizontalAdvance(tick.label));
        }
        const QPointF at(bar.right() + labelWidth + 1.3 * line_, bar.center().y());
        sideTitle(at, quantityTitle());
        sideTitle(at + QPointF(1.1 * line_, 0), depiction_.meaning());
    }

    void bearings() {
        const double radius = bearingRadius * line_;
        QPointF centre(span_.right() + (barGap + barWidth / 2) * line_, bearingsTop());
        centre.ry() += (0.8 + bearingPitch) * line_ - radius;
        for (const Bearing& bearing : bearingsThatFit()) {
            dial(centre, bearing);
            text(centre + QPointF(radius + 0.35 * line_, 0), Qt::AlignLeft | Qt::AlignVCenter,
                 toQt(bearing.label));
            centre.ry() += bearingPitch * line_;
        }
    }

    /// The colour bar and the bearings in one row, under the x axis.
    void keyBelow(const Stretch& stretch, const QImage& colours) {
        const double top = frame_.bottom() + (underAxis + 0.3) * line_;
        double right = span_.right();
        const double row = static_cast<double>(allBearings().size()) * bearingPitchInRow * line_;
        if (span_.width() - row >= 10 * line_) {
            right -= row;
            QPointF centre(right + bearingPitchInRow / 2 * line_, top + bearingRadius * line_);
            for (const Bearing& bearing : allBearings()) {
                dial(centre, bearing);
                text(centre + QPointF(0, 0.9 * line_), Qt::AlignHCenter | Qt::AlignTop,
                     toQt(bearing.label));
                centre.rx() += bearingPitchInRow * line_;
            }
        }
        const QRectF bar(span_.left(), top, right - span_.left() - 1.4 * line_, 0.8 * line_);
        painter_.drawImage(bar, colours);
        outline(bar);
        if (overflows(stretch)) {
            overflowCap({bar.topRight(), bar.bottomRight()}, {1, 0}, colours);
        }
        const double perUnit = bar.width() / (stretch.high - stretch.low);
        const double widest = widestLabel(font_, stretch.low, stretch.high, 3 * line_ / perUnit);
        for (const Tick& tick : barTicks(stretch, (widest + 0.8 * line_) / perUnit)) {
            mark({bar.left() + (tick.value - stretch.low) * perUnit, bar.bottom()}, {0, 1},
                 Qt::AlignHCenter | Qt::AlignTop, tick.label);
        }
        const QString meaning = depiction_.meaning();
        text({bar.center().x(), bar.bottom() + 1.6 * line_}, Qt::AlignHCenter | Qt::AlignTop,
             font_.elidedText(quantityTitle() + (meaning.isEmpty() ? "" : ", " + meaning),
                              Qt::ElideMiddle, bar.width() + 8 * line_));
    }

    void scaleBar() {
        if (!info_.isMap() || info_.x.unit.empty() || span_.width() < smallestSide * line_ - 1) {
            return;
        }
        const double length = roundStep(1.7 * line_ / viewport_.scale);
        const QRectF bar(span_.left(), frame_.bottom() + 2.2 * line_, length * viewport_.scale,
                         0.22 * line_);
        painter_.fillRect(bar, ink_);
        text({bar.right() + 0.4 * line_, bar.center().y()}, Qt::AlignLeft | Qt::AlignVCenter,
             toQt(formatFigure(length, info_.x.unit)));
    }

private:
    /// The frame, grown within the area until what stands beside a thin raster has room.
    [[nodiscard]] QRectF spanAround(const QRectF& frame) const {
        const QRectF& area = viewport_.area;
        const double side = smallestSide * line_;
        QRectF span({}, frame.size().expandedTo({side, side}).boundedTo(area.size()));
        span.moveCenter(frame.center());
        span.moveLeft(std::max(area.left(), std::min(span.left(), area.right() - span.width())));
        span.moveTop(std::max(area.top(), std::min(span.top(), area.bottom() - span.height())));
        return span;
    }

    [[nodiscard]] QString quantityTitle() const {
        return axisTitle(depiction_.quantityName(), depiction_.unit());
    }

    [[nodiscard]] const std::vector<Bearing>& allBearings() const {
        const Comparison& comparison = depiction_.comparison;
        return comparison.mode == Compare::reference ? comparison.reference->info().bearings
                                                     : info_.bearings;
    }

    [[nodiscard]] std::span<const Bearing> bearingsThatFit() const {
        const std::vector<Bearing>& all = allBearings();
        const double needed = (static_cast<double>(all.size()) * bearingPitch + 7) * line_;
        return std::span(all).first(span_.height() < needed ? 0 : all.size());
    }

    [[nodiscard]] double bearingsTop() const {
        const auto count = static_cast<double>(bearingsThatFit().size());
        return span_.bottom() - (count > 0 ? 0.8 + count * bearingPitch : 0) * line_;
    }

    /// It may reach into the margins above and below.
    void sideTitle(QPointF centre, const QString& words) {
        uprightText(centre, words, viewport_.area.height() + 4.5 * line_);
    }

    /// The usual sign that some levels lie beyond the end of a colour bar.
    void overflowCap(const QLineF& end, QPointF outwards, const QImage& colours) {
        const QPointF along = (end.p2() - end.p1()) / end.length() * painter_.pen().widthF() / 2;
        const QPointF lift = outwards * painter_.pen().widthF() / 2;
        painter_.save();
        painter_.setBrush(colours.pixelColor(colours.width() - 1, 0));
        painter_.drawPolygon(
            QPolygonF({end.p1() - along + lift, end.center() + outwards * 0.8 * line_,
                       end.p2() + along + lift}));
        painter_.restore();
    }

    void dial(QPointF centre, const Bearing& bearing) {
        const double radius = bearingRadius * line_;
        painter_.setOpacity(0.35);
        painter_.drawEllipse(centre, radius, radius);
        painter_.setOpacity(1);
        arrow(centre, QPointF(bearing.x, -bearing.y) * 0.85 * radius);
    }

    void arrow(QPointF centre, QPointF half) {
        const QPointF side = QPointF(-half.y(), half.x()) * 0.4;
        const QPointF neck = centre + half * 0.1;
        painter_.drawLine(centre - half * 0.85, neck);
        painter_.save();
        painter_.setPen(Qt::NoPen);
        painter_.setBrush(ink_);
        painter_.drawPolygon(QPolygonF({centre + half, neck + side, neck - side}));
        painter_.restore();
    }

    QPainter& painter_;
    const Depiction& depiction_;
    const RasterInfo& info_;
    const Viewport& viewport_;
    QFontMetricsF font_;
    double line_;
    QColor ink_;
    QRectF frame_;
    QRectF span_;
};

} // namespace

std::pair<PrefixedUnit, PrefixedUnit> unitsFor(const RasterInfo& info) {
    const PrefixedUnit x = unitFor(info.x);
    const PrefixedUnit y = unitFor(info.y);
    const PrefixedUnit& larger = x.factor < y.factor ? y : x;
    return info.isMap() ? std::pair(larger, larger) : std::pair(x, y);
}

PrefixedUnit unitFor(const RasterAxis& axis) {
    const double most = std::max(std::abs(axis.values.start), std::abs(axis.values.last()));
    // Radio spectra are read in megahertz.
    if (axis.unit == "Hz" && axis.values.start >= 1e6 && most < 5e9) {
        return prefixedUnit(1e6, axis.unit);
    }
    // Up to 9999 m reads better than a few kilometres with decimals.
    const bool inMetres = axis.unit == "m" || axis.unit == "m/s";
    return prefixedUnit(inMetres && most > 1 && most < 1e4 ? 1 : most, axis.unit);
}

KeyPlace keyPlaceFor(const QFontMetricsF& font, const RasterInfo& info, QSize room) {
    const auto covered = [&](KeyPlace key) {
        const QSizeF area = room.shrunkBy(annotationMargins(font, info, key)).expandedTo({1, 1});
        const QSizeF frame =
            info.isMap() ? extentOf(info).size().scaled(area, Qt::KeepAspectRatio) : area;
        return frame.width() * frame.height();
    };
    const bool mayMove = info.isMap() || room.height() > room.width();
    return mayMove && covered(KeyPlace::below) > covered(KeyPlace::beside) ? KeyPlace::below
                                                                           : KeyPlace::beside;
}

QMargins annotationMargins(const QFontMetricsF& font, const RasterInfo& info, KeyPlace key) {
    const QRectF extent = extentOf(info);
    const double factor = unitsFor(info).second.factor;
    const double labelWidth = widestLabel(font, extent.top() / factor, extent.bottom() / factor,
                                          info.y.values.step / factor / 2);
    const double left = std::max(4.5, 2.2 + labelWidth / font.height());
    const QMarginsF lines = key == KeyPlace::beside ? QMarginsF(left, 2.1, 7.4, underAxis)
                                                    : QMarginsF(left, 2.1, 1.3, underAxis + 4);
    return (lines * font.height()).toMargins();
}

QSize smallestAnnotatedArea(const QFontMetricsF& font) {
    return (QSizeF(smallestSide, smallestSide) * font.height()).toSize();
}

void paintColourBar(QPainter& painter, const Depiction& depiction, const QRectF& bar,
                    const Stretch& stretch, const QImage& colours) {
    const Viewport viewport{bar, {}};
    Annotator(painter, depiction, viewport).colourBar(bar, stretch, colours);
}

void paintAnnotations(QPainter& painter, const Depiction& depiction, const Viewport& viewport,
                      const Stretch& stretch, const QImage& colours, KeyPlace key) {
    painter.setRenderHint(QPainter::Antialiasing);
    Annotator annotator(painter, depiction, viewport);
    const double overhang = key == KeyPlace::beside ? 3.5 : 1;
    annotator.title(overhang, overflows(stretch) ? 1 : overhang); // clear of the bar's cap
    annotator.axes();
    annotator.scaleBar();
    if (key == KeyPlace::beside) {
        annotator.colourBar(annotator.barBeside(), stretch, colours);
        annotator.bearings();
    } else {
        annotator.keyBelow(stretch, colours);
    }
}

} // namespace cw::ui
