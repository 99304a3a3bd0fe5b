#pragma once

// A verdict is kept by time and DM, so that it finds its candidate again after a changed search.

#include "core/burst/band.hpp"
#include "core/burst/detection/candidate.hpp"
#include "core/scenario/scenario.hpp"

namespace cw::burst {

/// The values are those of `output.verdicts` and of the tables.
enum class Verdict { reject = -1, none = 0, keep = 1 };

/// The candidate that is a burst at this time and DM, if any is. `width` is what the burst is known
/// to have, in seconds. Candidates are in the order of time.
std::optional<std::size_t> candidateAt(const Band& band, std::span<const Candidate> candidates,
                                       double time, double dm, double width = 0);

/// One for each candidate.
std::vector<Verdict> verdictsOn(const Scenario& scenario, const Band& band,
                                std::span<const Candidate> candidates);

/// The value of `output.verdicts` that gives the candidates at `indices` this verdict.
Value withVerdict(const Scenario& scenario, const Band& band, std::span<const Candidate> candidates,
                  std::span<const std::size_t> indices, Verdict verdict);

} // namespace cw::burst
