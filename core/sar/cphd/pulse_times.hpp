#pragma once

#include "core/sar/files/output.hpp"

namespace cw::sar {

/// The date and the times that CPHD and SICD must give, even where a collection has none.
struct PulseTimes {
    Instant start;
    /// When each pulse left, in seconds after the start. They rise within each aperture, and the
    /// earliest is under a millisecond.
    std::vector<double> sent{};
    /// What had to be made up; empty if nothing.
    std::string assumption{};
};

/// For a collection on the Earth.
PulseTimes pulseTimesOf(const Subject& subject, PulseBlock pulses);

} // namespace cw::sar
