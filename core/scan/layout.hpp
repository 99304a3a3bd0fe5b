#pragma once

#include "core/sar/model/bounds.hpp"
#include "core/scan/files/recording.hpp"
#include "core/scenario/scenario.hpp"

namespace cw::scan {

/// Where a scan's antenna stands: on the y axis, or in rows along x. Every z is 0.
struct Layout {
    /// In ascending order, x fastest.
    std::vector<Vec3> position;
    /// The sweep that was taken at each.
    std::vector<std::size_t> sweep;
    bool isPlanar = false;
    sar::Bounds extent;
    /// The usual distance between neighbours, along the axis where it is larger.
    double step = 0;
    std::vector<std::string> warnings;
};

/// From the scenario's steps, or else from what the files tell. `wavelength` is the shortest.
/// Throws InputError, which names `source` and the option that is missing.
Layout layOut(const Scenario& scenario, const std::string& source, const Places& places,
              std::size_t count, double wavelength);

} // namespace cw::scan
