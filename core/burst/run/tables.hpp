#pragma once

// Candidates as tables. Verdicts are one for each candidate.

#include "core/burst/run/verdicts.hpp"
#include "core/burst/source.hpp"
#include "core/run/report.hpp"

namespace cw::burst {

/// Without verdicts it has no column for them. `skipped` candidates come before these.
Listing candidateListing(const SourceInfo& source, std::span<const Candidate> candidates,
                         std::optional<std::span<const Verdict>> verdicts = {},
                         std::size_t skipped = 0);

/// These two formats have no place for a verdict, so they leave out what is rejected.
std::string heimdallText(const SourceInfo& source, std::span<const Candidate> candidates,
                         std::span<const Verdict> verdicts);
std::string prestoText(const SourceInfo& source, std::span<const Candidate> candidates,
                       std::span<const Verdict> verdicts);

} // namespace cw::burst
