#pragma once

#include "core/burst/clean/settings.hpp"
#include "core/burst/detection/candidate.hpp"
#include "core/burst/engine/search_plan.hpp"
#include "core/burst/source.hpp"
#include "core/run/kind.hpp"

namespace cw::burst {

struct Refined {
    /// One for each burst, the strongest first. A width includes the sweep within a channel.
    std::vector<Candidate> candidates{};
    /// Clusters above the threshold that were dropped as interference.
    std::size_t undispersed = 0;
};

/// Measures each cluster on a cut-out of the data, and keeps those that reach `threshold`. It uses
/// the context as gatherCutouts does. A time series' candidates get the DM that its source states.
Refined refine(const Source& source, const CleanSettings& cleaning, const SearchPlan& plan,
               std::span<const Candidate> clusters, double threshold, const RunContext& context);

} // namespace cw::burst
