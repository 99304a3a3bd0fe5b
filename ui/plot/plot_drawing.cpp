#include "ui/plot/plot_drawing.hpp"

#include "core/io/csv.hpp"
#include "ui/figure/axes_painter.hpp"
#include "ui/text.hpp"

namespace cw::ui {
namespace {

std::string columnName(const std::string& label, const std::string& unit) {
    return axisTitle(toQt(label), unit).toStdString();
}

/// A column for x, and one for each curve.
void writeSideBySide(const Plot& plot, const std::filesystem::path& file) {
    std::vector header{columnName(plot.x.label, plot.x.unit)};
    for (const Curve& curve : plot.curves) {
        header.push_back(columnName(curve.label.empty() ? plot.y.label : curve.label, plot.y.unit));
    }
    CsvWriter writer(file, header);
    for (std::size_t i = 0; i < plot.curves.front().x.size(); ++i) {
        writer.number(plot.curves.front().x[i]);
        for (const Curve& curve : plot.curves) {
            writer.number(curve.y[i]);
        }
        writer.endRow();
    }
    writer.commit();
}

/// A row for each value of each curve.
void writeStacked(const Plot& plot, bool hasBands, const std::filesystem::path& file) {
    std::vector<std::string> header{"Curve", "Label", columnName(plot.x.label, plot.x.unit),
                                    columnName(plot.y.label, plot.y.unit)};
    if (hasBands) {
        header.push_back(columnName("Upper edge", plot.y.unit));
    }
    CsvWriter writer(file, header);
    std::int64_t number = 0;
    for (const Curve& curve : plot.curves) {
        ++number;
        for (std::size_t i = 0; i < curve.x.size(); ++i) {
            writer.whole(number).text(curve.label).number(curve.x[i]).number(curve.y[i]);
            if (hasBands) {
                writer.number(curve.upper.empty() ? std::nan("") : curve.upper[i]);
            }
            writer.endRow();
        }
    }
    writer.commit();
}

class PlotDrawing final : public Drawing {
public:
    PlotDrawing(std::shared_ptr<const PlotData> data, const QRectF& range, const PlotMarks& marks)
        : data_(std::move(data)), range_(range), marks_(marks) {}

    [[nodiscard]] QString title() const override { return toQt(data_->plot().title); }
    [[nodiscard]] QSize naturalSize() const override { return {1600, 1000}; }

    void paint(QPainter& painter, QSize size) const override {
        const double side = std::sqrt(static_cast<double>(size.width()) * size.height());
        const double letters = std::min({side / 42, size.width() / 24.0, size.height() / 14.0});
        const PlotFrame frame(*data_, range_, size,
                              {Qt::white, Qt::black, figureFont(qRound(letters))});
        painter.save();
        painter.fillRect(QRect({}, size), Qt::white);
        frame.paintGrid(painter);
        paintTraces(painter, tracesOf(*data_, frame.viewport(), frame.style()));
        frame.paintAxes(painter);
        frame.paintMarks(painter, marks_);
        painter.restore();
    }

    [[nodiscard]] QImage barePixels() const override { return {}; }
    [[nodiscard]] QStringList numberExtensions() const override { return {".csv"}; }

    void writeNumbers(const std::filesystem::path& file) const override {
        const std::vector<Curve>& curves = data_->plot().curves;
        const bool hasBands = std::ranges::count(curves, Curve::Style::band, &Curve::style) > 0;
        const bool shareX = std::ranges::all_of(
            curves, [&](const Curve& curve) { return curve.x == curves.front().x; });
        if (!curves.empty() && shareX && !hasBands && data_->groups().size() == curves.size()) {
            writeSideBySide(data_->plot(), file);
        } else {
            writeStacked(data_->plot(), hasBands, file);
        }
    }

private:
    std::shared_ptr<const PlotData> data_;
    QRectF range_;
    PlotMarks marks_;
};

} // namespace

std::shared_ptr<const Drawing> drawingOf(std::shared_ptr<const PlotData> data, const QRectF& range,
                                         const PlotMarks& marks) {
    return std::make_shared<PlotDrawing>(std::move(data), range, marks);
}

std::shared_ptr<const Drawing> drawingOf(Plot plot) {
    const auto data = std::make_shared<const PlotData>(std::move(plot));
    return drawingOf(data, data->fitted());
}

} // namespace cw::ui
