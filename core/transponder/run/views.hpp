#pragma once

#include "core/transponder/traffic.hpp"

namespace cw::transponder {

/// How far a plan must reach from its centre to show every trail.
double rangeOf(std::span<const Aircraft> aircraft);
/// Of a plan that reaches this far to either side.
Axis planAxis(double range);

/// Trails in the colours of their altitudes, with a marker at each aircraft and at the truth.
/// `width` is the picture's as a multiple of its height.
std::shared_ptr<const Raster> planOf(const Traffic& traffic, std::span<const Aircraft> truth,
                                     std::optional<double> range, double width = 1);

/// It names the few that were heard most. Without altitudes it has no curves.
Plot altitudesOf(std::span<const Aircraft> aircraft);

/// The traffic's plan and altitudes, with the facts of one aircraft.
Sheet sheetOf(const Traffic& traffic, std::size_t row, std::optional<double> range);

} // namespace cw::transponder
