#pragma once

// From what a search found to its result.

#include "core/burst/clean/clean_stream.hpp"
#include "core/burst/run/findings.hpp"
#include "core/burst/view/overview.hpp"

namespace cw::burst {

/// What a search has set aside.
struct Leavings {
    CleanRecord cleaning{};
    /// As in Refined and Clusters.
    std::size_t undispersed = 0;
    double lostBelow = 0;
};

void addLeavings(Report& report, const Leavings& leavings);
/// Their number, the highest S/N and the best train of pulses.
void addCandidates(Report& report, const Findings& findings);

/// Adds all of that, the score, the listing and the rasters.
void summarise(RunResult& result, const Findings& findings, const Leavings& leavings,
               const Overview& overview, const RunContext& context);

} // namespace cw::burst
