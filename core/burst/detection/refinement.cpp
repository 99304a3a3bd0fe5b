#include "core/burst/detection/refinement.hpp"

#include "core/burst/detection/clusters.hpp"
#include "core/burst/detection/rounds.hpp"

#include <algorithm>
#include <utility>

namespace cw::burst {
namespace {

constexpr int mostRounds = 3;
/// A faint cluster that widens by more has climbed onto slow noise. The search tried those boxcars
/// too, and knows their noise better than a cut-out does.
constexpr double mostWidening = 4;

std::vector<Estimate*> pick(std::vector<Estimate>& all, const auto& isWanted) {
    std::vector<Estimate*> picked;
    for (Estimate& estimate : all) {
        if (isWanted(estimate)) {
            picked.push_back(&estimate);
        }
    }
    return picked;
}

void addSiblings(std::vector<Estimate>& all) {
    for (std::size_t index = all.size(); index-- > 0;) {
        for (const Spot& spot : std::exchange(all[index].siblings, {})) {
            all.push_back({.spot = spot, .widest = mostWidening * spot.width, .isSettled = false});
        }
    }
}

/// Leaves one for each burst that reaches `least`, the strongest first. Interference has wings too.
void mergeEstimates(std::vector<Estimate>& all, const Band& band, double least, bool splitsTrains) {
    std::erase_if(all, [&](const Estimate& estimate) {
        return !(estimate.spot.snr >= least) || estimate.spot.width > estimate.widest;
    });
    // What has been reported cannot be taken back, so it comes before a better measurement.
    const auto others = std::ranges::partition(
        all, [](const Estimate& one) { return one.stage == Estimate::Stage::reported; });
    std::ranges::sort(all.begin(), others.begin(), isStronger, &Estimate::spot);
    std::ranges::sort(others, isStronger, &Estimate::spot);
    std::vector<Spot> spots(all.size());
    std::ranges::transform(all, spots.begin(), &Estimate::spot);
    std::vector<Estimate> bursts;
    for (const std::size_t index :
         mergeBowTies(spots, band, {.splitsTrains = splitsTrains}).bursts) {
        bursts.emplace_back(std::move(all[index])).spot = std::move(spots[index]);
    }
    all = std::move(bursts);
}

/// Leaves the bursts that reach the threshold.
void measureAll(const Source& source, const CleanSettings& cleaning, const FilterRules& rules,
                const RunContext& context, std::vector<Estimate>& all) {
    const double threshold = rules.threshold;
    const Band& band = source.info().band;
    RunContext silent = context;
    silent.onProgress = nullptr;
    for (int round = 0; round < mostRounds; ++round) {
        measureRound(source, cleaning, {rules}, pick(all, std::not_fn(&Estimate::isSettled)),
                     round == 0 ? context : silent);
        if (round + 1 < mostRounds) {
            addSiblings(all);
        }
        mergeEstimates(all, band, searchShare * threshold, false);
        if (std::ranges::all_of(all, &Estimate::isSettled)) {
            break;
        }
    }
    // Whole samples give noise many more chances, so they lift nothing over the threshold.
    const auto needsSharpening = [&](const Estimate& one) {
        return one.stage == Estimate::Stage::open && one.spot.snr >= threshold &&
               isUnresolved(one, band);
    };
    measureRound(source, cleaning, {rules, true}, pick(all, needsSharpening), silent);
    mergeEstimates(all, band, threshold, true);
}

/// Ascending: at each DM, those of the finest level that has any.
std::vector<double> finestTrials(const SearchPlan& plan) {
    std::vector<double> dms;
    for (const Level& level : plan.levels) {
        for (const Trial& trial : level.trials) {
            if (dms.empty() || trial.dm > dms.back()) {
                dms.push_back(trial.dm);
            }
        }
    }
    return dms;
}

/// In samples, with the sweep within a channel.
double widestOf(const SearchPlan& plan) {
    double widest = 1;
    for (const Level& level : plan.levels) {
        for (const Trial& trial : level.trials) {
            widest = std::max(widest, smearedWidth(plan.band, trial.dm,
                                                   1.0 * widestBoxcarOf(trial) * level.decimation));
        }
    }
    return widest;
}

int nearest(std::span<const double> ascending, double value) {
    auto above = std::ranges::lower_bound(ascending, value);
    if (above != ascending.begin() &&
        (above == ascending.end() || value - above[-1] < *above - value)) {
        --above;
    }
    return static_cast<int>(above - ascending.begin());
}

} // namespace

Refiner::Refiner(CleanSettings cleaning, const SearchPlan& plan, double threshold)
    : cleaning_(std::move(cleaning)), band_(&plan.band),
      rules_{cleaning_.zeroDm && band_->channels() > 1, widestOf(plan), 0, threshold},
      trials_(finestTrials(plan)) {}

void Refiner::add(const Source& source, std::span<const Candidate> clusters,
                  const RunContext& context) {
    if (clusters.empty()) {
        return;
    }
    for (const Candidate& cluster : clusters) {
        const double width = cluster.width / band_->sampleTime;
        all_.push_back({.spot{cluster.snr, cluster.dm, cluster.time / band_->sampleTime, width,
                              cluster.members, cluster.firstSample, cluster.lastSample},
                        .widest = cluster.snr < rules_.threshold ? mostWidening * width : HUGE_VAL,
                        .isSettled = false});
    }
    rules_.samples = source.info().samples;
    measureAll(source, cleaning_, rules_, context, all_);
    for (Estimate& estimate : all_) {
        estimate.stage = std::max(estimate.stage, Estimate::Stage::measured);
        estimate.isSettled = true;
        estimate.siblings.clear();
    }
}

Refined Refiner::take(double sample) {
    const double longestSweep = trials_.empty() ? 0 : band_->sweep(trials_.back());
    Refined refined;
    for (Estimate& estimate : all_) {
        if (estimate.stage == Estimate::Stage::reported || estimate.spot.sample >= sample) {
            continue;
        }
        estimate.stage = Estimate::Stage::reported;
        // Where no DM that was searched would show, being undispersed says nothing.
        if (estimate.isUndispersed && (rules_.zeroDm || longestSweep >= estimate.spot.width)) {
            ++refined.undispersed;
            continue;
        }
        Candidate& candidate = refined.candidates.emplace_back(estimate.spot.candidate(*band_));
        candidate.trial = nearest(trials_, candidate.dm);
    }
    return refined;
}

void Refiner::forget(double sample) {
    std::erase_if(all_, [&](const Estimate& estimate) {
        return estimate.stage == Estimate::Stage::reported && estimate.spot.sample < sample;
    });
}

Refined refine(const Source& source, const CleanSettings& cleaning, const SearchPlan& plan,
               std::span<const Candidate> clusters, double threshold, const RunContext& context) {
    Refiner refiner(cleaning, plan, threshold);
    refiner.add(source, clusters, context);
    Refined refined = refiner.take(HUGE_VAL);
    if (const SourceInfo& info = source.info(); info.band.channels() == 1) {
        for (Candidate& candidate : refined.candidates) {
            candidate.dm = info.observation.dm.value_or(0);
        }
    }
    return refined;
}

} // namespace cw::burst
