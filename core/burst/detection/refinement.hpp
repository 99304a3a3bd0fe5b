#pragma once

#include "core/burst/clean/settings.hpp"
#include "core/burst/detection/measurement.hpp"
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

/// Measures each cluster on a cut-out of the data, and keeps those that reach the threshold.
/// Clusters may come in batches, and what an earlier burst accounts for is not reported again.
class Refiner {
public:
    /// The plan outlives it.
    Refiner(CleanSettings cleaning, const SearchPlan& plan, double threshold);

    /// Uses the context as measureRound does.
    void add(const Source& source, std::span<const Candidate> clusters, const RunContext& context);
    /// The bursts that pass channel 0 before a sample, and have not been taken yet.
    Refined take(double sample);
    /// Drops those before a sample that have been taken.
    void forget(double sample);

private:
    CleanSettings cleaning_;
    const Band* band_;
    FilterRules rules_;
    std::vector<double> trials_;
    std::vector<Estimate> all_;
};

/// All at once. A time series' candidates get the DM that its source states.
Refined refine(const Source& source, const CleanSettings& cleaning, const SearchPlan& plan,
               std::span<const Candidate> clusters, double threshold, const RunContext& context);

} // namespace cw::burst
