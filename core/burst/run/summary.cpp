#include "core/burst/run/summary.hpp"

#include "core/burst/detection/clusters.hpp"
#include "core/burst/detection/period.hpp"
#include "core/burst/run/score.hpp"
#include "core/burst/run/tables.hpp"

#include <fmt/format.h>

#include <numeric>

namespace cw::burst {
namespace {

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

} // namespace

void addLeavings(Report& report, const Leavings& leavings) {
    if (!leavings.cleaning.masked.empty()) {
        addCleaning(report, leavings.cleaning);
    }
    if (leavings.undispersed > 0) {
        report.figures.push_back({"undispersed", "Dropped as interference",
                                  static_cast<double>(leavings.undispersed), ""});
    }
    if (leavings.lostBelow > 0) {
        report.warnings.push_back(fmt::format(
            "There were too many events to keep, so candidates below S/N {:.1f} may be missing. "
            "Mask the interference, or raise search.snr.",
            leavings.lostBelow / searchShare));
    }
}

void addCandidates(Report& report, const Findings& findings) {
    const std::vector<Candidate>& candidates = findings.candidates;
    std::vector<Figure>& figures = report.figures;
    figures.push_back({"candidates", "Candidates",
                       static_cast<double>(findings.earlier + candidates.size()), ""});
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

void summarise(RunResult& result, const Findings& findings, const Leavings& leavings,
               const Overview& overview, const RunContext& context) {
    const Setup& setup = *findings.setup;
    addLeavings(result.report, leavings);
    if (const double held = leavings.cleaning.spectra / static_cast<double>(setup.info().samples);
        held < 0.5 && !setup.isStream) {
        result.report.warnings.push_back(fmt::format(
            "{:.0f} % of the spectra are zeros or repeat the one before, and count as lost.",
            100 * (1 - held)));
    }
    addCandidates(result.report, findings);
    if (!setup.sky.isEmpty()) {
        addScore(result.report, setup, expectedPulses(setup), findings.candidates);
    }
    result.found = candidateListing(setup.info(), findings.candidates);
    // A scope of its own, so that a result which is only kept holds no samples.
    result.rasters =
        finishedRasters(overview, Scope(setup.source, setup.clean), findings.sightings(), context);
}

} // namespace cw::burst
