#pragma once

#include "ui/plot/traces.hpp"

#include <QGraphicsScene>

class QAreaSeries;
class QChart;
class QLineSeries;
class QValueAxis;

namespace cw::ui {

/// Draws traces on the screen with Qt Charts. Its series are used again, since adding one is slow.
class ChartLayer {
public:
    ChartLayer();

    /// The traces lie within `area`.
    void paint(QPainter& painter, const std::vector<Trace>& traces, const QRectF& area);

private:
    template <class Series>
    Series* add(Series* series);
    void fill(std::size_t index, const Trace& trace);
    void stroke(std::size_t index, const Trace& trace);

    QGraphicsScene scene_;
    QChart* chart_;
    QValueAxis* x_;
    QValueAxis* y_;
    std::vector<QAreaSeries*> areas_;
    std::vector<QLineSeries*> lines_;
};

} // namespace cw::ui
