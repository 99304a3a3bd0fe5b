#pragma once

#include "core/base/plot.hpp"
#include "ui/figure/viewport.hpp"

namespace cw::ui {

/// One value of a curve.
struct PlotPoint {
    std::size_t curve = 0;
    QPointF position;
};

/// A plot with what is known of its values. Ranges have their lowest y at top().
class PlotData {
public:
    /// Drops values that lack a partner in x, y or upper.
    explicit PlotData(Plot plot);

    [[nodiscard]] const Plot& plot() const { return plot_; }
    [[nodiscard]] bool isEmpty() const { return !peak_; }
    /// Holds every value.
    [[nodiscard]] const QRectF& extent() const { return extent_; }
    /// The extent, down to the plot's depth.
    [[nodiscard]] const QRectF& fitted() const { return fitted_; }
    /// The highest value; a dashed curve or a band counts only where there is nothing else.
    [[nodiscard]] const std::optional<PlotPoint>& peak() const { return peak_; }
    /// From the dip before the peak to the dip after it.
    [[nodiscard]] double peakWidth() const;
    /// The mean step in x of the curve with the most values.
    [[nodiscard]] double step() const { return step_; }
    /// Whether x is a count, with nothing between its whole numbers.
    [[nodiscard]] bool counts() const { return counts_; }

    /// The first curve with each label.
    [[nodiscard]] const std::vector<std::size_t>& groups() const { return groups_; }
    [[nodiscard]] std::size_t groupOf(std::size_t curve) const { return groupOf_[curve]; }

    /// The value in sight that a pointer at this position means.
    [[nodiscard]] std::optional<PlotPoint> nearest(QPointF position,
                                                   const Viewport& viewport) const;

private:
    void measure();

    Plot plot_;
    QRectF extent_{0, 0, 1, 1};
    QRectF fitted_ = extent_;
    std::optional<PlotPoint> peak_;
    double step_ = 0;
    bool counts_ = false;
    std::vector<std::size_t> groups_;
    std::vector<std::size_t> groupOf_;
};

} // namespace cw::ui
