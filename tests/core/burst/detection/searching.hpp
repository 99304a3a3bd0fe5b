#pragma once

#include "core/base/numbers.hpp"
#include "core/burst/clean/clean_stream.hpp"
#include "core/burst/detection/clusters.hpp"
#include "core/burst/detection/refinement.hpp"
#include "core/burst/fields.hpp"
#include "core/burst/run/setup.hpp"

namespace cw::test {

/// Each assignment is as `--set` takes it.
inline Scenario burstScenario(const std::vector<std::string>& assignments) {
    Scenario scenario(burst::fields().schema);
    for (const std::string& assignment : assignments) {
        applyAssignment(scenario, assignment);
    }
    return scenario;
}

struct Searched {
    burst::Clusters clusters;
    burst::Refined refined;
};

/// As a run does, but with a chosen size of block.
inline Searched findBursts(const burst::Setup& setup, const RunContext& context,
                           int blockTiles = 2) {
    const auto tiles = divideUp<std::int64_t>(setup.info().samples, burst::tileSamples);
    burst::CleanStream stream(*setup.source, setup.clean, *context.backend, 0, tiles, blockTiles);
    burst::Search search(setup.plan(), *context.backend, blockTiles,
                         static_cast<float>(burst::searchShare * setup.threshold()));
    burst::Clusterer clusterer(setup.band());
    for (std::int64_t done = 0; done < tiles; done += blockTiles) {
        clusterer.add(search.push(stream.next(search.input())));
    }
    while (!search.isDrained()) {
        clusterer.add(search.drain());
    }
    const burst::Clusters clusters = clusterer.clusters();
    return {clusters, burst::refine(*setup.source, setup.clean, setup.plan(), clusters.strongest,
                                    setup.threshold(), context)};
}

} // namespace cw::test
