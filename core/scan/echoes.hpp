#pragma once

// A scan's echoes against range, before any focusing.

#include "core/base/raster.hpp"
#include "core/scan/layout.hpp"
#include "core/scan/sweeps.hpp"

namespace cw::scan {

/// Distances from the antenna, in metres.
struct Echoes {
    double nearest = 0;
    double strongest = 0;
    double farthest = 0;
};

/// Where echoes stand above the noise, or the whole unambiguous range if none does. What is the
/// same at every position, such as the antennas' coupling, counts only for the farthest.
Echoes findEchoes(const Scenario& scenario, const Sweeps& sweeps);

/// The radargram, up to a range.
std::shared_ptr<const Raster> rangeProfiles(const Scenario& scenario, const Sweeps& sweeps,
                                            const Layout& layout, double farthest,
                                            const std::string& title);

} // namespace cw::scan
