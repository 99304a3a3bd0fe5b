#include "ui/figure/portrait.hpp"

#include "ui/figure/annotations.hpp"
#include "ui/figure/axes_painter.hpp"
#include "ui/figure/figure.hpp"
#include "ui/figure/markers.hpp"
#include "ui/figure/ticks.hpp"
#include "ui/plot/plot_drawing.hpp"
#include "ui/text.hpp"

namespace cw::ui {
namespace {

// Lengths are in lines of text.
constexpr double pageWidth = 44;
constexpr double edge = 1;
constexpr double headingHeight = 4.3;
constexpr double leftMargin = 5.2;
constexpr double sideWidth = 6.5;
constexpr double keyWidth = 6;
constexpr double gap = 0.55;
constexpr double underAxis = 3.5;
constexpr double factPitch = 1.25;
constexpr double plotHeight = 7.5;
constexpr double firstRasterHeight = 15;
constexpr double rasterHeight = 10;
constexpr double naturalLine = 34; // pixels

/// A raster, with or without a plot beside it, or a plot alone.
struct Row {
    std::shared_ptr<const Raster> raster{};
    std::optional<PlotData> plot{};
    RasterAxis x{};
    Interval across{};
    double height = 0;
    /// Not if the next row's serves for both.
    bool hasAxis = true;

    [[nodiscard]] double spaceBelow() const { return hasAxis ? underAxis : gap; }
};

RasterAxis spanning(const PlotAxis& axis, double low, double high) {
    return {axis.label, axis.unit, {low, high - low, 2}};
}

/// With 0 among them, since a narrow panel has too few ticks to tell how far away it is.
Interval valuesOf(const PlotData& plot) {
    return {std::min(plot.fitted().top(), 0.0), std::max(plot.fitted().bottom(), 0.0)};
}

std::vector<Row> rowsOf(const Sheet& sheet) {
    std::vector<Row> rasters;
    for (const auto& raster : sheet.rasters) {
        const QRectF extent = extentOf(raster->info());
        rasters.push_back({.raster = raster,
                           .x = raster->info().x,
                           .across = {extent.left(), extent.right()},
                           .height = rasters.empty() ? firstRasterHeight : rasterHeight});
    }
    std::vector<Row> rows;
    for (const Plot& plot : sheet.plots) {
        const auto beside = std::ranges::find_if(rasters, [&](const Row& row) {
            return !row.plot && row.raster->info().y.label == plot.x.label;
        });
        if (beside != rasters.end()) {
            beside->plot.emplace(plot);
            continue;
        }
        const PlotData data(plot);
        const QRectF& range = data.fitted();
        rows.push_back({.plot = data,
                        .x = spanning(plot.x, range.left(), range.right()),
                        .across = {range.left(), range.right()},
                        .height = plotHeight});
    }
    if (!rows.empty() && !rasters.empty() && rows.back().x.label == rasters.front().x.label) {
        rows.back().x = rasters.front().x;
        rows.back().across = rasters.front().across;
        rows.back().hasAxis = false;
    }
    // The facts stand in the corner beside the first row, which must be free and high enough.
    const double needed = factPitch * static_cast<double>(sheet.facts.size());
    if (rows.empty() && needed > 0) {
        rows.push_back({.hasAxis = false});
    }
    if (!rows.empty()) {
        rows.front().height = std::max(rows.front().height, needed);
    }
    rows.insert(rows.end(), rasters.begin(), rasters.end());
    return rows;
}

class PagePainter : AxesPainter {
public:
    PagePainter(QPainter& painter, double line)
        : AxesPainter(painter), painter_(painter), line_(line),
          style_{Qt::white, Qt::black, figureFont(qRound(0.85 * line))}, font_(style_.font) {
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setFont(style_.font);
        painter.setPen(QPen(style_.ink, style_.hairline()));
    }

    void heading(const Sheet& sheet, QPointF corner, double room) {
        QFont large = figureFont(qRound(1.3 * line_));
        large.setBold(true);
        write(corner, Qt::AlignLeft | Qt::AlignTop, sheet.title, room, large, style_.ink);
        write(corner + QPointF(0, 1.7 * line_), Qt::AlignLeft | Qt::AlignTop, sheet.subtitle, room,
              style_.font, style_.shade(0.7F));
    }

    void facts(const Sheet& sheet, const QRectF& room) {
        QFont bold = style_.font;
        bold.setBold(true);
        const double pitch = room.height() / std::max(1.0, static_cast<double>(sheet.facts.size()));
        double y = room.top() + std::min(pitch, 1.5 * line_) / 2;
        for (const auto& [label, value] : sheet.facts) {
            const double taken = write({room.left(), y}, Qt::AlignLeft | Qt::AlignVCenter, label,
                                       room.width() / 2, style_.font, style_.shade(0.7F));
            write({room.right(), y}, Qt::AlignRight | Qt::AlignVCenter, value,
                  room.width() - taken - line_ / 4, bold, style_.ink);
            y += std::min(pitch, 1.5 * line_);
        }
    }

    void row(const Row& row, const QRectF& area) {
        if (row.raster) {
            rasterRow(row, area);
        } else if (row.plot) {
            const Interval values = valuesOf(*row.plot);
            curves(*row.plot, area, row.across, values);
            outline(area);
            leftAxis(area, spanning(row.plot->plot().y, values.low, values.high), values);
        } else {
            return;
        }
        bottomAxis(area, row.x, row.across, row.hasAxis);
    }

private:
    /// Returns its width.
    double write(QPointF anchor, Qt::Alignment alignment, const std::string& words, double room,
                 const QFont& font, const QColor& colour) {
        const QFontMetricsF metrics(font);
        const QString shown = metrics.elidedText(withMinusSigns(toQt(words)), Qt::ElideRight, room);
        painter_.save();
        painter_.setFont(font);
        painter_.setPen(colour);
        text(anchor, alignment, shown);
        painter_.restore();
        return metrics.horizontalAdvance(shown);
    }

    void rasterRow(const Row& row, const QRectF& area) {
        const RasterInfo& info = row.raster->info();
        const QRectF extent = extentOf(info);
        const Interval up{extent.top(), extent.bottom()};
        const Depiction depiction{row.raster, usualLook(info)};
        const Stretch stretch = stretchFor(*row.raster, depiction.look);
        const QImage colours = paletteColours(stretch.palette(depiction.look.palette));
        painter_.drawImage(area.topLeft(), colourCells(*row.raster, allCells(info),
                                                       area.size().toSize(), stretch, colours));
        paintMarkers(painter_, depiction,
                     {area, extent.center(), area.width() / extent.width(),
                      area.height() / extent.height()});
        outline(area);
        leftAxis(area, info.y, up);
        double right = area.right();
        if (row.plot) {
            const QRectF side(right + std::round(gap * line_), area.top(),
                              std::round(sideWidth * line_), area.height());
            turnedPlot(*row.plot, side, up);
            right = side.right();
        }
        paintColourBar(painter_, depiction,
                       {right + std::round(0.9 * line_), area.top(), 0.7 * line_, area.height()},
                       stretch, colours);
    }

    /// Its x runs upwards, and its y to the right.
    void turnedPlot(const PlotData& plot, const QRectF& area, Interval up) {
        const Interval values = valuesOf(plot);
        painter_.save();
        painter_.setTransform(QTransform(0, -1, -1, 0, area.right(), area.bottom()), true);
        curves(plot, {{}, area.size().transposed()}, up, values);
        painter_.restore();
        outline(area);
        bottomAxis(area, spanning(plot.plot().y, values.low, values.high), values, true);
    }

    void curves(const PlotData& plot, const QRectF& area, Interval x, Interval y) {
        const Viewport viewport{area,
                                {(x.low + x.high) / 2, (y.low + y.high) / 2},
                                area.width() / (x.high - x.low),
                                area.height() / (y.high - y.low)};
        if (y.low < 0 && y.high > 0) {
            rule({area.left(), viewport.toPixel({0, 0}).y(), area.width(), style_.hairline()},
                 style_.shade(0.2F));
        }
        paintTraces(painter_, tracesOf(plot, viewport, style_));
    }

    void bottomAxis(const QRectF& area, const RasterAxis& axis, Interval range, bool isLabelled) {
        const PrefixedUnit unit = unitFor(axis);
        const double low = range.low / unit.factor;
        const double high = range.high / unit.factor;
        const double perPixel = (high - low) / area.width();
        const double widest = font_.horizontalAdvance(
            numberText(-std::max(std::abs(low), std::abs(high)), 2 * line_ * perPixel));
        const double pitch = std::max(area.width() / 10, widest + 0.2 * line_);
        const double overhang = area.width() > 2 * sideWidth * line_ ? 0 : line_;
        for (const Tick& tick : ticksBetween(low, high, pitch * perPixel)) {
            const double x = area.left() + (tick.value - low) / perPixel;
            // Clear of the labels of a plot beside it.
            const bool fits =
                x + font_.horizontalAdvance(tick.label) / 2 <= area.right() + overhang;
            mark({x, area.bottom()}, {0, 1}, Qt::AlignHCenter | Qt::AlignTop,
                 isLabelled && fits ? tick.label : QString());
        }
        if (isLabelled) {
            text({area.center().x(), area.bottom() + 1.55 * line_}, Qt::AlignHCenter | Qt::AlignTop,
                 axisTitle(toQt(axis.label), unit.symbol));
        }
    }

    void leftAxis(const QRectF& area, const RasterAxis& axis, Interval range) {
        const PrefixedUnit unit = unitFor(axis);
        const double low = range.low / unit.factor;
        const double high = range.high / unit.factor;
        const double perPixel = (high - low) / area.height();
        const double pitch = std::max(area.height() / 9, 1.3 * line_);
        for (const Tick& tick : ticksBetween(low, high, pitch * perPixel)) {
            mark({area.left(), area.bottom() - (tick.value - low) / perPixel}, {-1, 0},
                 Qt::AlignRight | Qt::AlignVCenter, tick.label);
        }
        uprightText({area.left() - (leftMargin - edge - 0.4) * line_, area.center().y()},
                    axisTitle(toQt(axis.label), unit.symbol), area.height() + line_);
    }

    QPainter& painter_;
    double line_;
    PlotStyle style_;
    QFontMetricsF font_;
};

class Portrait final : public Drawing {
public:
    explicit Portrait(Sheet sheet) : sheet_(std::move(sheet)), rows_(rowsOf(sheet_)) {
        for (const Row& row : rows_) {
            pictures_ += row.height;
            rest_ += row.spaceBelow();
        }
    }

    [[nodiscard]] QString title() const override { return toQt(sheet_.title); }

    [[nodiscard]] QSize naturalSize() const override {
        return (QSizeF(pageWidth, pictures_ + rest_) * naturalLine).toSize();
    }

    void paint(QPainter& painter, QSize size) const override {
        // On a wide page the pictures give way a little, to keep the text legible.
        const double line =
            std::min(size.width() / pageWidth, size.height() / (0.75 * pictures_ + rest_));
        const double stretch = (size.height() - rest_ * line) / std::max(pictures_, 1.0);
        const double left = std::round(leftMargin * line);
        const double right = std::round(size.width() - (gap + sideWidth + keyWidth) * line);
        painter.save();
        painter.fillRect(QRect({}, size), Qt::white);
        PagePainter page(painter, line);
        page.heading(sheet_, {left, 0.8 * edge * line}, size.width() - left - edge * line);
        double top = headingHeight * line;
        for (const Row& row : rows_) {
            const QRectF area(left, std::round(top), std::max(1.0, right - left),
                              std::max(1.0, std::round(row.height * stretch)));
            page.row(row, area);
            if (&row == &rows_.front()) {
                page.facts(sheet_, {QPointF(right + 1.4 * gap * line, area.top()),
                                    QPointF(size.width() - edge * line, area.bottom())});
            }
            top += row.height * stretch + row.spaceBelow() * line;
        }
        painter.restore();
    }

    [[nodiscard]] QImage barePixels() const override { return first()->barePixels(); }
    [[nodiscard]] QStringList numberExtensions() const override {
        return first()->numberExtensions();
    }
    void writeNumbers(const std::filesystem::path& file) const override {
        first()->writeNumbers(file);
    }

private:
    [[nodiscard]] std::shared_ptr<const Drawing> first() const {
        if (sheet_.rasters.empty()) {
            return drawingOf(sheet_.plots.empty() ? Plot() : sheet_.plots.front());
        }
        return drawingOf(sheet_.rasters.front(), usualLook(sheet_.rasters.front()->info()));
    }

    Sheet sheet_;
    std::vector<Row> rows_;
    /// The page's height, in two parts: what can stretch, and what follows the font.
    double pictures_ = 0;
    double rest_ = headingHeight;
};

} // namespace

std::shared_ptr<const Drawing> drawingOf(Sheet sheet) {
    if (sheet.rasters.size() == 1 && sheet.title.empty() && sheet.plots.empty() &&
        sheet.facts.empty()) {
        return drawingOf(sheet.rasters.front(), usualLook(sheet.rasters.front()->info()));
    }
    return std::make_shared<Portrait>(std::move(sheet));
}

} // namespace cw::ui
