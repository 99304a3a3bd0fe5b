#pragma once

#include "core/transponder/reply.hpp"
#include "core/transponder/video.hpp"

namespace cw::transponder {

/// A stretch whose pulses are accounted for. Its times are in seconds.
struct Blanket {
    double start = 0;
    double end = 0;
    float amplitude = 0;
    /// Not 0 if it is a Mode A/C reply, with pulses in these slots.
    unsigned slots = 0;
};

/// The Mode S replies, and whatever else goes on around some of the brackets for longer than two
/// Mode A/C replies could: Mode S that was not decoded, or interference. In the order of time.
std::vector<Blanket> findBlankets(const Video& video, std::span<const double> brackets,
                                  std::span<const Reply> modeS);

} // namespace cw::transponder
