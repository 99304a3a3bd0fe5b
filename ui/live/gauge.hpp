#pragma once

#include "core/run/report.hpp"

#include <QWidget>

#include <deque>

namespace cw::ui {

/// One figure of a stream, over a plot of its last minute.
class Gauge : public QWidget {
public:
    struct Scale {
        /// The plot reaches at least so high. Shares count from 0 to 1.
        double leastTop = 0;
        /// A value above it is shown as a warning.
        double alarm = INFINITY;
    };

    Gauge(const QString& key, QString title, Scale scale);

    /// `time` is in seconds, from any origin.
    void add(double time, const Figure& figure);
    /// Shows a figure without plotting it, as for a run's total.
    void setFigure(std::optional<Figure> figure);
    /// A few words over the plot.
    void setRemark(const QString& remark);
    void clear();
    [[nodiscard]] QString reading() const;
    [[nodiscard]] std::size_t plotted() const { return points_.size(); }

    [[nodiscard]] QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    [[nodiscard]] QString textOf(double value) const;
    void paintPlot(QPainter& painter, const QRectF& room) const;

    QString title_;
    QString remark_;
    Scale scale_;
    std::optional<Figure> figure_;
    std::deque<QPointF> points_;
};

} // namespace cw::ui
