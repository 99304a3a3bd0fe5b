#include "ui/plot/plot_frame.hpp"

#include "core/scenario/units.hpp"
#include "ui/figure/axes_painter.hpp"
#include "ui/figure/marks.hpp"
#include "ui/text.hpp"

namespace cw::ui {
namespace {

// Lengths are in lines of text.
constexpr double swatchWidth = 1.2;
constexpr double swatchGap = 0.3;
constexpr double entryGap = 0.8;
constexpr double rowPitch = 1.1;

/// Where no prefix brings numbers to a handy size, a power of ten does.
PrefixedUnit unitFor(double size, const std::string& symbol) {
    // Up to 9999 Hz, say, reads better than a few kilohertz with decimals.
    PrefixedUnit unit = prefixedUnit(size < 1e3 ? size : size / 10, symbol);
    const double rest = size / unit.factor;
    if (rest >= 1e6 || (rest < 1e-3 && rest > 0)) {
        const int exponent = static_cast<int>(std::floor(std::log10(rest)));
        QString power = QString::number(exponent);
        for (QChar& c : power) {
            c = c == '-' ? QChar(u'⁻') : QStringView(u"⁰¹²³⁴⁵⁶⁷⁸⁹")[c.digitValue()];
        }
        unit.factor *= std::pow(10.0, exponent);
        unit.symbol = ("×10" + power + ' ' + toQt(unit.symbol)).trimmed().toStdString();
    }
    return unit;
}

/// Four digits or more, down to a thousandth of a pixel.
QString valueText(double value, double span, const std::string& symbol) {
    const double size = std::abs(value);
    const PrefixedUnit unit = unitFor(std::max(size, span / 100), symbol);
    const double step = std::clamp(size / 2000, span / 1e6, span / 2000);
    QString digits = numberText(value / unit.factor, step / unit.factor);
    while (digits.contains('.') && (digits.endsWith('0') || digits.endsWith('.'))) {
        digits.chop(1);
    }
    return (digits + ' ' + toQt(unit.symbol)).trimmed();
}

double widestOf(const std::vector<Tick>& ticks, const QFontMetricsF& font) {
    double widest = 0;
    for (const Tick& tick : ticks) {
        widest = std::max(widest, font.horizontalAdvance(tick.label));
    }
    return widest;
}

} // namespace

PlotFrame::Scale::Scale(const PlotAxis& axis, double low, double high) {
    const PrefixedUnit unit = unitFor(std::max(std::abs(low), std::abs(high)), axis.unit);
    factor = unit.factor;
    title = axisTitle(toQt(axis.label), unit.symbol);
}

PlotFrame::PlotFrame(const PlotData& data, const QRectF& range, QSizeF size, PlotStyle style)
    : data_(&data), range_(range), size_(size), style_(std::move(style)), line_(style_.line()),
      edge_(std::clamp(size.height() / 45, 0.15 * line_, 0.6 * line_)),
      x_(data.plot().x, range.left(), range.right()),
      y_(data.plot().y, range.top(), range.bottom()) {
    const QFontMetricsF font(style_.font);
    const double bottom = size.height() - 1.5 * edge_ - (AxesPainter::labelGap + 1.8) * line_;
    const double right = size.width() - edge_ - 0.6 * line_;
    // The ticks set the left margin, which sets the heading, so they take a guess at its height.
    const double height = std::max(line_, bottom - 2 * line_);
    const double pitch = std::clamp(height / 7, 1.15 * line_, 3 * line_);
    y_.ticks = ticksBetween(range.top() / y_.factor, range.bottom() / y_.factor,
                            pitch / height * range.height() / y_.factor);
    // A least width keeps the frame still while most labels come and go.
    const double labels = std::max(widestOf(y_.ticks, font), font.horizontalAdvance("−00"));
    const double left = edge_ + (1.2 + AxesPainter::labelGap) * line_ + labels;
    const double top = edge_ + layOutHeading(left, right);

    const QRectF area(QPointF(left, top).toPoint(),
                      QSizeF(right - left, bottom - top).toSize().expandedTo({1, 1}));
    viewport_ = {area, range.center(), area.width() / range.width(),
                 area.height() / range.height()};
    chooseXTicks(area.width());
}

void PlotFrame::chooseXTicks(double width) {
    const double low = range_.left() / x_.factor;
    const double high = range_.right() / x_.factor;
    const double perPixel = (high - low) / width;
    const double finest = data_->counts() && high - low > 1 ? 1 / x_.factor : 0;
    const double step = std::max(finest, std::clamp(width / 9, 2 * line_, 4 * line_) * perPixel);
    const double widest = widestOf(ticksBetween(low, high, step), QFontMetricsF(style_.font));
    x_.ticks = ticksBetween(low, high, std::max(step, (widest + 0.7 * line_) * perPixel));
}

QFont PlotFrame::titleFont() const {
    QFont bold = style_.font;
    bold.setBold(true);
    return bold;
}

double PlotFrame::layOutHeading(double left, double right) {
    const QFontMetricsF font(style_.font);
    const auto widthOf = [&](const LegendEntry& entry) {
        return (swatchWidth + swatchGap + entryGap) * line_ + font.horizontalAdvance(entry.label);
    };
    std::vector<LegendEntry> entries;
    double width = -entryGap * line_;
    for (const std::size_t curve : data_->groups()) {
        const QString label = toQt(data_->plot().curves[curve].label);
        if (!label.isEmpty() && data_->groups().size() > 1) {
            entries.push_back({curve, font.elidedText(label, Qt::ElideMiddle, 0.6 * right), {}});
            width += widthOf(entries.back());
        }
    }
    const QString title = toQt(data_->plot().title);
    if (title.isEmpty() && entries.empty()) {
        return 0.5 * line_;
    }
    // The legend stands beside the title if it can, and otherwise takes rows below.
    const double titleEnd = left + QFontMetricsF(titleFont()).horizontalAdvance(title) + line_;
    QPointF place(right - width, edge_ + line_ / 2);
    const double start = std::clamp(right - width, edge_, left);
    if (place.x() < titleEnd && !entries.empty()) {
        place = {start, place.y() + (title.isEmpty() ? 0 : rowPitch * line_)};
    }
    const double lastRow = std::max(place.y(), size_.height() / 5);
    for (LegendEntry& entry : entries) {
        if (place.x() + widthOf(entry) > right + (entryGap + 0.6) * line_ && !legend_.empty()) {
            if (place.y() + rowPitch * line_ > lastRow) {
                const std::size_t rest = entries.size() - legend_.size() + 1;
                legend_.back() = {{}, QString("+%1 more").arg(rest), legend_.back().place};
                break;
            }
            place = {start, place.y() + rowPitch * line_};
        }
        entry.place = place;
        legend_.push_back(entry);
        place.rx() += widthOf(entry);
    }
    return place.y() + 0.8 * line_ - edge_;
}

void PlotFrame::paintGrid(QPainter& painter) const {
    AxesPainter axes(painter);
    const QRectF& area = viewport_.area;
    const double width = style_.hairline();
    const QColor faint = style_.shade(0.1F);
    for (const Tick& tick : x_.ticks) {
        const double x = viewport_.toPixel({tick.value * x_.factor, 0}).x();
        axes.rule({x - width / 2, area.top(), width, area.height()}, faint);
    }
    for (const Tick& tick : y_.ticks) {
        const double y = viewport_.toPixel({0, tick.value * y_.factor}).y();
        axes.rule({area.left(), y - width / 2, area.width(), width}, faint);
    }
}

void PlotFrame::paintAxes(QPainter& painter) const {
    AxesPainter axes(painter);
    const QFontMetricsF font(style_.font);
    const QRectF& area = viewport_.area;
    painter.setFont(style_.font);
    painter.setPen(QPen(style_.shade(0.5F), style_.hairline()));
    axes.outline(area);
    painter.setPen(QPen(style_.ink, style_.hairline()));
    for (const Tick& tick : x_.ticks) {
        const double x = viewport_.toPixel({tick.value * x_.factor, 0}).x();
        const bool fits = x + font.horizontalAdvance(tick.label) / 2 <= size_.width();
        axes.mark({x, area.bottom()}, {0, 1}, Qt::AlignHCenter | Qt::AlignTop,
                  fits ? tick.label : QString());
    }
    for (const Tick& tick : y_.ticks) {
        axes.mark({area.left(), viewport_.toPixel({0, tick.value * y_.factor}).y()}, {-1, 0},
                  Qt::AlignRight | Qt::AlignVCenter, tick.label);
    }
    axes.text({area.center().x(), size_.height() - edge_}, Qt::AlignHCenter | Qt::AlignBottom,
              font.elidedText(x_.title, Qt::ElideMiddle, area.width()));
    // A title longer than the frame slides along the whole height before it is shortened.
    const double room = size_.height() - 2 * edge_;
    const double half = std::min(font.horizontalAdvance(y_.title), room) / 2;
    const double middle = std::max(edge_ + half, std::min(area.center().y(), edge_ + room - half));
    axes.uprightText({edge_ + line_ / 2, middle}, y_.title, room);

    for (const LegendEntry& entry : legend_) {
        QPointF place = entry.place;
        if (entry.curve) {
            const QRectF swatch(place.x(), place.y() - 0.3 * line_, swatchWidth * line_,
                                0.6 * line_);
            paintTraces(painter, swatchOf(*data_, *entry.curve, swatch, style_));
            place.rx() += (swatchWidth + swatchGap) * line_;
        }
        axes.text(place, Qt::AlignLeft | Qt::AlignVCenter, entry.label);
    }
    painter.setFont(titleFont());
    axes.text({area.left(), edge_}, Qt::AlignLeft | Qt::AlignTop,
              QFontMetricsF(titleFont())
                  .elidedText(toQt(data_->plot().title), Qt::ElideRight,
                              size_.width() - edge_ - area.left()));
    painter.setFont(style_.font);
}

void PlotFrame::paintRing(QPainter& painter, const PlotPoint& point) const {
    const QPointF pixel = viewport_.toPixel(point.position);
    if (viewport_.area.adjusted(-1, -1, 1, 1).contains(pixel)) {
        painter.setPen(QPen(style_.colour(data_->groupOf(point.curve)), line_ / 8));
        painter.setBrush(style_.paper);
        painter.drawEllipse(pixel, line_ / 4, line_ / 4);
    }
}

void PlotFrame::paintMarks(QPainter& painter, const PlotMarks& marks) const {
    const QRectF& area = viewport_.area;
    const auto shows = [&](QPointF position) {
        return area.adjusted(-1, -1, 1, 1).contains(viewport_.toPixel(position));
    };
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(style_.font);
    painter.setPen(QPen(style_.ink, line_ / 12));
    painter.setBrush(style_.paper);
    if (marks.ruler && shows(marks.ruler->p1()) && shows(marks.ruler->p2())) {
        const QLineF ruler(viewport_.toPixel(marks.ruler->p1()),
                           viewport_.toPixel(marks.ruler->p2()));
        painter.drawLine(ruler);
        painter.drawEllipse(ruler.p1(), line_ / 5, line_ / 5);
        painter.drawEllipse(ruler.p2(), line_ / 5, line_ / 5);
        paintTag(painter, readout(*marks.ruler), area.topLeft(), Qt::AlignTop, area);
    }
    if (marks.marker && shows(*marks.marker)) {
        painter.setPen(QPen(style_.paper, line_ / 8));
        painter.setBrush(style_.ink);
        painter.drawEllipse(viewport_.toPixel(*marks.marker), 0.4 * line_, 0.4 * line_);
    }
    if (marks.point && shows({marks.point->position.x(), range_.center().y()})) {
        const double x = viewport_.toPixel(marks.point->position).x();
        painter.setPen(QPen(style_.shade(0.6F), style_.hairline(), Qt::DotLine));
        painter.drawLine(QLineF(x, area.top(), x, area.bottom()));
        paintRing(painter, *marks.point);
        paintTag(painter, values(marks.point->position, {}, {}),
                 x > area.center().x() ? area.bottomLeft() : area.bottomRight(), Qt::AlignBottom,
                 area);
    }
    painter.restore();
}

QString PlotFrame::values(QPointF position, const QString& x, const QString& y) const {
    return x + valueText(position.x(), range_.width(), data_->plot().x.unit) + "   " + y +
           valueText(position.y(), range_.height(), data_->plot().y.unit);
}

QString PlotFrame::readout(QPointF position) const {
    return values(position, toQt(data_->plot().x.label) + ' ', toQt(data_->plot().y.label) + ' ');
}

QString PlotFrame::readout(const PlotPoint& point) const {
    const QString label = toQt(data_->plot().curves[point.curve].label);
    return (label.isEmpty() ? label : label + ":   ") + readout(point.position);
}

QString PlotFrame::readout(const QLineF& ruler) const {
    return values({ruler.dx(), ruler.dy()}, "Δx ", "Δy ");
}

} // namespace cw::ui
