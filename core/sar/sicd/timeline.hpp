#pragma once

#include "core/sar/files/output.hpp"
#include "core/sar/sicd/projection.hpp"

namespace cw::sar::sicd {

/// When and from where an image was collected. Several transmitters count as one at their mean,
/// and so do receivers.
struct Timeline {
    Instant start;
    /// Those that the paths follow: of several apertures, the longest.
    PulseBlock pulses;
    /// When each of them meets the ground, in seconds after the start.
    std::vector<double> time{};
    /// When the last is back.
    double end = 0;
    Paths paths{};
    /// What had to be made up; empty if nothing.
    std::string assumption{};
};

/// Nothing if the antennas do not move.
std::optional<Timeline> timelineOf(const Subject& subject, Vec3 center);

} // namespace cw::sar::sicd
