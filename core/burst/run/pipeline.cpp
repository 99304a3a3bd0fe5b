#include "core/burst/run/pipeline.hpp"

#include "core/burst/clean/clean_stream.hpp"
#include "core/burst/detection/clusters.hpp"
#include "core/burst/detection/period.hpp"
#include "core/burst/detection/refinement.hpp"
#include "core/burst/run/outlook.hpp"
#include "core/burst/run/outputs.hpp"
#include "core/burst/run/score.hpp"
#include "core/burst/run/tables.hpp"
#include "core/burst/view/overview.hpp"
#include "core/burst/view/portrait.hpp"
#include "core/run/progress.hpp"

#include <fmt/format.h>

#include <numeric>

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

void addCleaning(Report& report, const CleanRecord& record) {
    const double masked = std::reduce(record.masked.begin(), record.masked.end(), 0.0) /
                          static_cast<double>(record.masked.size());
    report.figures.push_back({"masked", "Share masked", masked, ""});
    report.figures.push_back({"clipped", "Share clipped", record.clipped, ""});
    if (masked > 0.5) {
        report.warnings.push_back(fmt::format(
            "{:.0f} % of the samples are masked, so the search misses bursts that it would "
            "otherwise find.",
            100 * masked));
    }
}

void addCandidates(Report& report, const Findings& findings) {
    const std::vector<Candidate>& candidates = findings.candidates;
    std::vector<Figure>& figures = report.figures;
    figures.push_back({"candidates", "Candidates", static_cast<double>(candidates.size()), ""});
    if (!candidates.empty()) {
        figures.push_back({"highest_snr", "Highest S/N",
                           std::ranges::max(candidates, {}, &Candidate::snr).snr, ""});
    }
    if (const std::optional<Periodicity> train =
            findPulseTrain(candidates, findings.setup->band())) {
        const std::vector<Pulsar>& pulsars = findings.setup->sky.pulsars;
        figures.insert(
            figures.end(),
            {{"period", "Period", train->period, "s",
              pulsars.size() == 1 ? std::optional(pulsars.front().period) : std::nullopt},
             {"period_error", "Its standard error", train->periodError, "s"},
             {"period_dm", "DM of the train", train->dm, "pc/cm³"},
             {"period_pulses", "Pulses that keep time", static_cast<double>(train->pulses.size()),
              ""}});
    }
}

/// In the order of time, which counts from the start of the whole recording.
std::vector<Candidate> findCandidates(const Setup& setup, Overview& overview, Report& report,
                                      const RunContext& context) {
    const auto [clusters, cleaning] = scan(setup, overview, partOf(context, 0, scanned));
    Refined found = refine(*setup.source, setup.clean, setup.plan(), clusters.strongest,
                           setup.threshold(), partOf(context, scanned, refined));
    addCleaning(report, cleaning);
    if (found.undispersed > 0) {
        report.figures.push_back(
            {"undispersed", "Dropped as interference", static_cast<double>(found.undispersed), ""});
    }
    if (clusters.lostBelow > 0) {
        report.warnings.push_back(fmt::format(
            "There were too many events to keep, so candidates below S/N {:.1f} may be missing. "
            "Mask the interference, or raise search.snr.",
            clusters.lostBelow / searchShare));
    }
    for (Candidate& candidate : found.candidates) {
        candidate.time += setup.info().startTime();
    }
    std::ranges::sort(found.candidates, {}, [](const Candidate& candidate) {
        return std::pair(candidate.time, candidate.dm);
    });
    return std::move(found.candidates);
}

RunResult searchAll(Findings& findings, const RunContext& context) {
    const Setup& setup = *findings.setup;
    std::ignore = setup.plan(); // refuses data that are too short
    RunResult result{outlookOf(setup)};
    Overview overview(setup.info(), setup.search.lowestDm, setup.search.highestDm,
                      *context.backend);
    findings.candidates = findCandidates(setup, overview, result.report, context);
    addCandidates(result.report, findings);
    if (!setup.sky.isEmpty()) {
        addScore(result.report, setup, expectedPulses(setup), findings.candidates);
    }
    result.found = candidateListing(setup.info(), findings.candidates);
    // A scope of its own, so that a result which is only kept holds no samples.
    result.rasters = finishedRasters(overview, Scope(setup.source, setup.clean),
                                     findings.sightings(), partOf(context, refined, 1));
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
