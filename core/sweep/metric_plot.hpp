#pragma once

#include "core/sweep/results.hpp"

namespace cw::sweep {

/// Lays a plan's points along its first variable, with a curve for each value of the others.
/// Samples of one combination lie along their first drawn field, if nothing else changes.
class MetricPlot {
public:
    explicit MetricPlot(const Plan& plan);

    /// Where a point lies along x. Values that are no numbers count from 1, and ratios that
    /// span three decades lie at their logarithms.
    [[nodiscard]] double x(std::size_t point) const { return x_[point]; }
    /// The metric beside its prediction.
    [[nodiscard]] Plot plot(const Metric& metric) const;

private:
    struct Series {
        std::string label;
        /// In ascending x.
        std::vector<std::size_t> points;
    };

    void groupSeries(const Plan& plan);

    PlotAxis axis_;
    /// What tells the curves apart.
    std::string legend_;
    std::vector<double> x_;
    std::vector<Series> series_;
    Curve::Style style_ = Curve::Style::markers;
};

/// A point's values, short enough to stand under a thumbnail, such as "2, 10°".
std::string caption(const Plan& plan, std::size_t point);

/// The same with the variables' labels.
std::string longCaption(const Plan& plan, std::size_t point);

} // namespace cw::sweep
