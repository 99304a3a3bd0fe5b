#include "core/burst/run/pipeline.hpp"

#include "core/burst/clean/clean_stream.hpp"
#include "core/burst/detection/clusters.hpp"
#include "core/burst/detection/refinement.hpp"
#include "core/burst/run/outlook.hpp"
#include "core/burst/run/outputs.hpp"
#include "core/burst/run/summary.hpp"
#include "core/run/progress.hpp"

namespace cw::burst {
namespace {

/// The shares of the progress at which the pass through all the data, and then refinement, end.
constexpr double scanned = 0.9;
constexpr double refined = 0.98;

struct Scan {
    Clusters clusters;
    CleanRecord cleaning;
};

Scan scan(const Setup& setup, Overview& overview, const RunContext& context) {
    const std::int64_t tiles = tilesOf(setup.info());
    const int block = blockTiles(setup, context);
    CleanStream stream(*setup.source, setup.clean, *context.backend, 0, tiles, block);
    Search search(setup.plan(), *context.backend, block,
                  static_cast<float>(searchShare * setup.threshold()));
    Clusterer clusterer(setup.band());
    const auto take = [&](const std::vector<Hit>& hits) {
        clusterer.add(hits);
        overview.add(hits);
        throwIfStopped(context);
    };
    FramePacer frames;
    for (std::int64_t done = 0; done < tiles;) {
        const ChannelRows rows = search.input();
        const int count = stream.next(rows);
        throwIfStopped(context);
        overview.add(rows, count);
        take(search.push(count));
        done += count;
        if (context.onProgress) {
            context.onProgress(static_cast<double>(done) / static_cast<double>(tiles));
        }
        frames.offer(context, [&] { return overview.frame(); });
    }
    while (!search.isDrained()) {
        take(search.drain());
    }
    return {clusterer.clusters(), stream.record()};
}

RunResult searchAll(Findings& findings, const RunContext& context) {
    const Setup& setup = *findings.setup;
    std::ignore = setup.plan(); // refuses data that are too short
    RunResult result{outlookOf(setup)};
    Overview overview(setup.info(), setup.search.lowestDm, setup.search.highestDm,
                      *context.backend);
    const auto [clusters, cleaning] = scan(setup, overview, partOf(context, 0, scanned));
    Refined found = refine(*setup.source, setup.clean, setup.plan(), clusters.strongest,
                           setup.threshold(), partOf(context, scanned, refined));
    for (Candidate& candidate : found.candidates) {
        candidate.time += setup.info().startTime();
    }
    std::ranges::sort(found.candidates, isEarlier);
    findings.candidates = std::move(found.candidates);
    summarise(result, findings, {cleaning, found.undispersed, clusters.lostBelow}, overview,
              partOf(context, refined, 1));
    return result;
}

} // namespace

RunResult search(const Scenario& scenario, const RunContext& context) {
    const auto findings = std::make_shared<Findings>(unsearched(scenario));
    const Outputs outputs(scenario, *findings->setup, context);
    const double searched = outputs.needsSearch() ? 1 - outputs.share() : 0;
    RunResult result;
    if (outputs.needsSearch()) {
        result = searchAll(*findings, partOf(context, 0, searched));
        result.dossier = dossierOf(findings);
    } else {
        result.report = {dataFigures(*findings->setup), findings->setup->info().warnings};
    }
    outputs.write(*findings, partOf(context, searched, 1));
    if (context.onFrame && !result.rasters.empty()) {
        context.onFrame(result.rasters.front());
    }
    return result;
}

} // namespace cw::burst
