#pragma once

#include "core/burst/detection/candidate.hpp"
#include "core/burst/run/setup.hpp"
#include "core/run/report.hpp"

namespace cw::burst {

/// A simulated or injected pulse, as a faultless search would report it.
struct Expected {
    Candidate candidate;
    /// Counts through the sky's bursts, and then its pulsars.
    std::size_t item = 0;
    /// Whether the data hold all of its sweep.
    bool isWhole = true;
};

/// In the order of time, which counts as a report's does.
std::vector<Expected> expectedPulses(const Setup& setup);

/// Adds a target for each burst and pulsar of the sky, and figures for all of them together.
/// Candidates are in the order of time.
void addScore(Report& report, const Setup& setup, std::span<const Expected> expected,
              std::span<const Candidate> candidates);

Listing truthListing(std::span<const Expected> expected);

} // namespace cw::burst
