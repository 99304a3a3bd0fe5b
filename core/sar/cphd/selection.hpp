#pragma once

// Which channels of CPHD files are focused, and how their samples are to be understood.

#include "core/sar/cphd/cphd_file.hpp"
#include "core/scenario/scenario.hpp"

namespace cw::sar::cphd {

struct Fields {
    Field channel;
    Field sign;
    Field troposphere;
};

/// declareCphd fills them in.
Fields& fields();

/// A channel to focus.
struct Track {
    const File* file = nullptr;
    const Channel* channel = nullptr;
    std::vector<Vector> vectors;
    /// The sign of the phase that a delay gives the samples.
    int sign = -1;
    /// The samples still hold the troposphere's delay.
    bool delayed = false;
};

/// The first track leads: its polarisation and scene are those of the rest. Throws InputError.
std::vector<Track> selectTracks(std::span<const File> files, const Scenario& scenario,
                                std::vector<std::string>& warnings);

} // namespace cw::sar::cphd
