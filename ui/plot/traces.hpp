#pragma once

#include "ui/plot/plot_data.hpp"

#include <QPainter>

namespace cw::ui {

/// The colours of a plot, and the sizes that follow its font.
struct PlotStyle {
    QColor paper;
    QColor ink;
    QFont font;
    /// Device pixels to one of the painter's.
    double pixelRatio = 1;
    /// Whether the values change many times a second. Its lines are then thin, which is faster.
    bool isLive = false;

    /// The height of a line of text.
    [[nodiscard]] double line() const { return QFontMetricsF(font).height(); }
    /// The width of frames and ticks.
    [[nodiscard]] double hairline() const;
    /// Between the paper at 0 and the ink at 1.
    [[nodiscard]] QColor shade(float strength) const;
    /// For the curves that share a label.
    [[nodiscard]] QColor colour(std::size_t group) const;
};

/// A part of a curve, in pixels and ready to draw.
struct Trace {
    enum class Shape { area, line, dots };

    Shape shape = Shape::line;
    QPolygonF points;
    /// An area is filled with its colour, and dots have its width as their radius.
    QPen pen;
};

/// In the order to draw them.
std::vector<Trace> tracesOf(const PlotData& data, const Viewport& viewport, const PlotStyle& style);

/// What stands for a curve in the legend.
std::vector<Trace> swatchOf(const PlotData& data, std::size_t curve, const QRectF& room,
                            const PlotStyle& style);

void paintTraces(QPainter& painter, const std::vector<Trace>& traces);

} // namespace cw::ui
