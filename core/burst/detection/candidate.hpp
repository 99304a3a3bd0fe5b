#pragma once

#include <cstdint>

namespace cw::burst {

/// One burst.
struct Candidate {
    double snr = 0;
    double dm = 0;
    /// When its centre passes channel 0, in seconds.
    double time = 0;
    double width = 0;
    /// The nearest trial, counted through the plan's finest trials at each dispersion measure.
    int trial = 0;
    /// The hits of its cluster, and the samples that they span.
    int members = 0;
    std::int64_t firstSample = 0;
    std::int64_t lastSample = 0;
};

/// Orders candidates by time.
inline bool isEarlier(const Candidate& one, const Candidate& other) {
    return one.time < other.time || (one.time == other.time && one.dm < other.dm);
}

} // namespace cw::burst
