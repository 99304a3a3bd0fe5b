#include "ui/sweep/sweep_figure.hpp"

#include "core/scenario/units.hpp"
#include "core/sweep/metric_plot.hpp"
#include "ui/figure/figure.hpp"
#include "ui/figure/ticks.hpp"
#include "ui/plot/plot_drawing.hpp"
#include "ui/sweep/thumbnails.hpp"
#include "ui/text.hpp"

#include <QPainter>

namespace cw::ui {
namespace {

// In pixels of the natural size.
constexpr int figureWidth = 1800;
constexpr int plotHeight = 1000;
constexpr int margin = 60;
constexpr int gap = 20;
constexpr int line = 44;
constexpr int largestSide = 400;

constexpr std::size_t mostColumns = 6;
constexpr std::size_t mostRows = 4;

/// Up to `most` of the indices below `count`, evenly spread from the first to the last.
std::vector<std::size_t> spread(std::size_t count, std::size_t most) {
    std::vector<std::size_t> indices(std::min(count, most));
    for (std::size_t i = 1; i < indices.size(); ++i) {
        indices[i] = (2 * i * (count - 1) / (indices.size() - 1) + 1) / 2;
    }
    return indices;
}

/// The points to show, in rows. The first variable runs along each row.
struct Sheet {
    std::vector<std::size_t> points;
    std::size_t columns = 0;

    explicit Sheet(const sweep::Plan& plan) {
        const std::size_t others = plan.stride(0);
        const std::vector<std::size_t> across =
            spread(plan.size() / others, others == 1 ? 2 * mostColumns : mostColumns);
        for (const std::size_t row : spread(others, mostRows)) {
            for (const std::size_t column : across) {
                points.push_back(column * others + row);
            }
        }
        columns = divideUp(across.size(), divideUp(across.size(), mostColumns));
    }
};

QString extentOf(const Raster& raster) {
    const auto length = [](const RasterAxis& axis) {
        return toQt(
            formatFigure(axis.values.step * static_cast<double>(axis.values.count), axis.unit));
    };
    return length(raster.info().x) + " × " + length(raster.info().y);
}

class SweepDrawing final : public Drawing {
public:
    SweepDrawing(const sweep::Results& results, const sweep::Metric& metric)
        : plot_(drawingOf(sweep::MetricPlot(results.plan()).plot(metric))), sheet_(results.plan()) {
        const sweep::Plan& plan = results.plan();
        for (const std::size_t point : sheet_.points) {
            captions_ << toQt(sweep::caption(plan, point));
            gaps_ << (results.problems().contains(point) ? "impossible" : "not run");
            if (const auto found = results.thumbnails().find(point);
                found != results.thumbnails().end()) {
                thumbnails_.insert(*found);
            }
        }
        QStringList labels;
        for (std::size_t index = 0; index < plan.levels().size(); ++index) {
            labels << toQt(plan.variables()[index].label());
        }
        heading_ = labels.join(", ");
        const auto columns = static_cast<int>(sheet_.columns);
        side_ = std::min((figureWidth - 2 * margin + gap) / columns - gap, largestSide);
    }

    [[nodiscard]] QString title() const override { return plot_->title(); }

    [[nodiscard]] QSize naturalSize() const override {
        return {figureWidth, thumbnails_.empty()
                                 ? plotHeight
                                 : cell(sheet_.points.size() - 1).bottom() + 4 * line};
    }

    void paint(QPainter& painter, QSize size) const override {
        const QSizeF natural = naturalSize();
        const double scale =
            std::min(size.width() / natural.width(), size.height() / natural.height());
        painter.save();
        painter.fillRect(QRect({}, size), Qt::white);
        plot_->paint(painter, {size.width(),
                               size.height() - qRound((natural.height() - plotHeight) * scale)});
        if (!thumbnails_.empty()) {
            painter.translate((size.width() - natural.width() * scale) / 2,
                              size.height() - natural.height() * scale);
            painter.scale(scale, scale);
            paintSheet(painter, scale);
        }
        painter.restore();
    }

    [[nodiscard]] QImage barePixels() const override { return {}; }
    [[nodiscard]] QStringList numberExtensions() const override {
        return plot_->numberExtensions();
    }
    void writeNumbers(const std::filesystem::path& file) const override {
        plot_->writeNumbers(file);
    }

private:
    [[nodiscard]] QRect cell(std::size_t index) const {
        const auto columns = static_cast<int>(sheet_.columns);
        const int left = (figureWidth - columns * (side_ + gap) + gap) / 2;
        return {left + static_cast<int>(index) % columns * (side_ + gap),
                plotHeight + 3 * line / 2 +
                    static_cast<int>(index) / columns * (side_ + line + gap),
                side_, side_};
    }

    static void write(QPainter& painter, const QRect& room, const QString& text,
                      Qt::Alignment alignment = Qt::AlignHCenter) {
        painter.drawText(
            room, static_cast<int>(alignment | Qt::AlignVCenter),
            QFontMetrics(painter.font()).elidedText(text, Qt::ElideMiddle, room.width()));
    }

    void paintSheet(QPainter& painter, double scale) const {
        QFont font;
        font.setPixelSize(26);
        font.setHintingPreference(QFont::PreferNoHinting);
        font.setStyleStrategy(QFont::NoSubpixelAntialias);
        painter.setFont(font);
        painter.setPen(Qt::black);
        write(painter, {margin, plotHeight + line / 4, figureWidth - 2 * margin, line}, heading_);
        const Look look = commonLook(thumbnails_);
        for (std::size_t index = 0; index < sheet_.points.size(); ++index) {
            const QRect room = cell(index);
            const auto place = static_cast<qsizetype>(index);
            write(painter, {room.left(), room.bottom(), side_, line}, captions_[place]);
            if (const auto found = thumbnails_.find(sheet_.points[index]);
                found != thumbnails_.end()) {
                const QImage image = thumbnail(*found->second, look, room.size() * scale);
                QRect target({}, image.size().scaled(room.size(), Qt::KeepAspectRatio));
                target.moveCenter(room.center());
                painter.drawImage(target, image);
            } else {
                painter.fillRect(room, QColor(Qt::lightGray).lighter(122));
                write(painter, room, gaps_[place]);
            }
        }
        paintKey(painter, look);
    }

    /// The colour bar, what 0 dB means and what the thumbnails span.
    void paintKey(QPainter& painter, const Look& look) const {
        const Interval limits = look.limits.value_or(Interval{});
        const QRect bar(figureWidth / 2 - 250,
                        cell(sheet_.points.size() - 1).bottom() + 3 * line / 2, 500, line * 2 / 3);
        const Raster& first = *thumbnails_.begin()->second;
        const RasterInfo& info = first.info();
        const std::string unit = unitOf(plainQuantity(info), info);
        painter.drawImage(bar, paletteColours(look.palette));
        painter.drawRect(bar);
        write(painter, bar.translated(-bar.width() - gap, 0),
              withMinusSigns(toQt(formatFigure(limits.low, unit))), Qt::AlignRight);
        write(painter, bar.translated(bar.width() + gap, 0),
              withMinusSigns(toQt(formatFigure(limits.high, unit))), Qt::AlignLeft);
        const bool alike = std::ranges::all_of(thumbnails_, [&](const auto& other) {
            return extentOf(*other.second) == extentOf(first);
        });
        write(painter, {margin, bar.bottom() + gap / 2, figureWidth - 2 * margin, line},
              (info.isLinear ? "" : "0 dB is " + toQt(info.reference) + ". ") +
                  (alike ? "Each image spans " + extentOf(first) + '.'
                         : "The images differ in extent."));
    }

    std::shared_ptr<const Drawing> plot_;
    Sheet sheet_;
    QString heading_;
    QStringList captions_;
    /// What stands in for a missing thumbnail.
    QStringList gaps_;
    Thumbnails thumbnails_;
    int side_ = 0;
};

} // namespace

std::shared_ptr<const Drawing> drawingOf(const sweep::Results& results,
                                         const sweep::Metric& metric) {
    return std::make_shared<SweepDrawing>(results, metric);
}

std::function<std::shared_ptr<const Raster>(std::size_t, const Raster&)>
figureThumbnails(const sweep::Plan& plan) {
    return [points = Sheet(plan).points](std::size_t point, const Raster& raster) {
        return std::ranges::count(points, point) > 0 ? shrunk(raster, largestSide) : nullptr;
    };
}

} // namespace cw::ui
