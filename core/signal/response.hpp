#pragma once

#include <span>

namespace cw {

/// The shape of a peak. What the cut does not show is NaN.
struct ResponseShape {
    /// Between the half-power points, in the unit of the step.
    double width;
    /// The highest sidelobe over the peak, in decibels.
    double peakSidelobe;
    /// The energy outside the main lobe over that inside, in decibels.
    double integratedSidelobes;
};

/// `power` is a cut with eight or more samples to the peak's width, `step` apart, that peaks at or
/// beside index `peak`. The main lobe ends at the first minimum past each half-power point.
ResponseShape shapeOf(std::span<const double> power, std::size_t peak, double step);

} // namespace cw
