#include "core/burst/run/pipeline.hpp"

#include "core/burst/detection/refinement.hpp"
#include "core/burst/fields.hpp"
#include "core/burst/run/outlook.hpp"
#include "core/burst/run/outputs.hpp"
#include "core/burst/run/scan.hpp"
#include "core/burst/run/summary.hpp"
#include "core/run/progress.hpp"
#include "core/run/team.hpp"

namespace cw::burst {
namespace {

/// The shares of the progress at which the pass through all the data, and then refinement, end.
constexpr double scanned = 0.9;
constexpr double refined = 0.98;

/// No candidates in no data would pass for a result.
void requireUsable(const Scenario& scenario, const CleanRecord& cleaning) {
    const std::vector<std::string>& files = scenario.paths(fields().inputFiles);
    if (!files.empty() && (cleaning.spectra == 0 || std::ranges::min(cleaning.masked) == 1)) {
        throw InputError(files.front() + ": has no sample to search, since all are zero, constant, "
                                         "NaN or masked; check the recording and the masks");
    }
}

RunResult searchAll(const Scenario& scenario, Findings& findings, const RunContext& context) {
    const Setup& setup = *findings.setup;
    std::ignore = setup.plan(); // refuses data that are too short
    RunResult result{outlookOf(setup)};
    Scan scan(setup, *context.backend);
    scanAll(setup, scan, partOf(context, 0, scanned));
    requireUsable(scenario, scan.cleaning);
    const Clusters clusters = scan.clusterer.clusters();
    Refined found = refine(*setup.source, setup.clean, setup.plan(), clusters.strongest,
                           setup.threshold(), partOf(context, scanned, refined));
    for (Candidate& candidate : found.candidates) {
        candidate.time += setup.info().startTime();
    }
    std::ranges::sort(found.candidates, isEarlier);
    findings.candidates = std::move(found.candidates);
    summarise(result, findings, {scan.cleaning, found.undispersed, clusters.lostBelow},
              scan.overview, partOf(context, refined, 1));
    return result;
}

} // namespace

RunResult search(const Scenario& scenario, const RunContext& context) {
    const auto findings = std::make_shared<Findings>(unsearched(scenario));
    const Outputs outputs(scenario, *findings->setup, context);
    const double searched = outputs.needsSearch() ? 1 - outputs.share() : 0;
    RunResult result;
    if (outputs.needsSearch()) {
        result = searchAll(scenario, *findings, partOf(context, 0, searched));
        result.dossier = dossierOf(findings);
    } else {
        if (context.team) {
            context.team->workAlone("only a search can be shared, and none is asked for");
        }
        result.report = {dataFigures(*findings->setup), findings->setup->info().warnings};
    }
    outputs.write(*findings, partOf(context, searched, 1));
    if (context.onFrame && !result.rasters.empty()) {
        context.onFrame(result.rasters.front());
    }
    return result;
}

} // namespace cw::burst
