#pragma once

#include "ui/figure/ticks.hpp"
#include "ui/plot/traces.hpp"

namespace cw::ui {

/// What the user has put on a plot, in its units.
struct PlotMarks {
    /// A value whose readout is frozen.
    std::optional<PlotPoint> point;
    std::optional<QLineF> ruler;
    std::optional<QPointF> marker;
};

/// A plot laid out for one range and size: all of it but its curves. The screen and figures share
/// it. It refers to the data, which must outlive it.
class PlotFrame {
public:
    PlotFrame(const PlotData& data, const QRectF& range, QSizeF size, PlotStyle style);

    [[nodiscard]] const Viewport& viewport() const { return viewport_; }
    [[nodiscard]] const PlotStyle& style() const { return style_; }

    /// These three go under the curves, over them, and over all.
    void paintGrid(QPainter& painter) const;
    void paintAxes(QPainter& painter) const;
    void paintMarks(QPainter& painter, const PlotMarks& marks) const;
    void paintRing(QPainter& painter, const PlotPoint& point) const;

    /// With units, and with digits that tell pixels apart.
    [[nodiscard]] QString readout(QPointF position) const;
    [[nodiscard]] QString readout(const PlotPoint& point) const;
    [[nodiscard]] QString readout(const QLineF& ruler) const;

private:
    /// An axis as it is labelled.
    struct Scale {
        Scale(const PlotAxis& axis, double low, double high);

        /// What 1 on the axis is in the plot's unit.
        double factor = 1;
        QString title;
        std::vector<Tick> ticks;
    };

    struct LegendEntry {
        /// Nothing for the count of those left out.
        std::optional<std::size_t> curve;
        QString label;
        /// Its middle at the left.
        QPointF place;
    };

    void chooseXTicks(double width);
    /// Returns the height of title and legend.
    double layOutHeading(double left, double right);
    [[nodiscard]] QFont titleFont() const;
    [[nodiscard]] QString values(QPointF position, const QString& x, const QString& y) const;

    const PlotData* data_;
    QRectF range_;
    QSizeF size_;
    PlotStyle style_;
    double line_;
    /// The paper left free on every side.
    double edge_;
    Scale x_;
    Scale y_;
    std::vector<LegendEntry> legend_;
    Viewport viewport_;
};

} // namespace cw::ui
