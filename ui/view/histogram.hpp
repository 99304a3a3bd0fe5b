#pragma once

#include "ui/figure/look.hpp"

#include <QWidget>

namespace cw::ui {

class Coloured;

/// The distribution of a view's values over its palette, with a handle at each end of the stretch.
/// A drag between the handles moves both, and a double click gives the choice back to the data.
class Histogram : public QWidget {
public:
    explicit Histogram(Coloured& view);

    [[nodiscard]] double xOf(double value) const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    enum class Handle { low, high, both };

    struct Drag {
        Handle handle = Handle::both;
        double x = 0;
        Interval limits;
        /// The axis holds still under the pointer.
        Interval span;
    };

    [[nodiscard]] Interval span() const;
    [[nodiscard]] QRectF chart() const;
    [[nodiscard]] Handle handleAt(double x) const;
    void paintCounts(QPainter& painter) const;

    Coloured& view_;
    std::optional<Drag> drag_;
};

} // namespace cw::ui
