#include "core/radar/detection/shadow.hpp"

namespace cw::radar {
namespace {

using Samples = RangeDesign::Samples;

/// Covers the error of a peak's height, and two sidelobes that add in phase.
constexpr double margin = 1.41;
/// A window's greatest weight over its mean, at most.
constexpr double crest = 2.4;
/// Of a peak, what rounding in the bank's weights may leave in any row.
constexpr double bankRounding = 3e-4;

/// Of a peak, what an echo may leak into other rows as it moves from sample to sample.
double leakOf(const RangeDesign& range, bool bank) {
    if (range.samples == Samples::dechirped) {
        return bank ? 0.1 : 0;
    }
    return range.samples == Samples::sweep ? 0.1 : 0.5;
}

double folded(double x, double period) {
    return x - period * std::rint(x / period);
}

} // namespace

Shadow::Shadow(const Design& design, const BurstDesign& burst, const Peak& peak, bool mirrored)
    : search_(&design.search), burst_(&burst), response_(burst.response.get()), peak_(peak),
      map_(mirrored ? -1 : peak.cell.map) {
    const double sign = mirrored ? -1 : 1;
    const Hypothesis& hypothesis = hypothesisOf(burst, peak.cell);
    column_ = sign * peak.column;
    velocity_ = sign * velocityOf(burst, peak);
    followed_ = sign * response_->followed(hypothesis, velocityOf(burst, peak));
    acceleration_ = sign * hypothesis.acceleration;
    filterVelocity_ = hypothesis.filterVelocity;
    leakScale_ = sidelobeScale_ = margin * peak.height * peak.flattening;
    if (const int order = burst.plan.cancellerOrder; order > 0) {
        // Motion spreads a target over rows that the canceller weakens less than it does the peak.
        const double rows =
            std::abs(std::remainder(velocity_ / response_->row, burst.plan.dopplers));
        const double lobe = response_->doppler.halfWidth();
        const double spread = lobe + 2 * peak.rowSpread + smearOf(std::abs(followed_), 0).rows;
        const auto passed = [&](double at) {
            return cancellerGain(order, std::min(at / burst.plan.dopplers, 0.5));
        };
        const double atPeak = passed(std::max(rows, 0.25 * lobe));
        sidelobeScale_ *= passed(rows + spread) / atPeak;
        leakScale_ /= atPeak;
        notched_ = rows < spread + lobe;
    }
}

Shadow::Offset Shadow::offsetOf(const Cell& cell) const {
    const Hypothesis& hypothesis = hypothesisOf(*burst_, cell);

    const double columns =
        cell.range - column_ +
        burst_->coupling * (hypothesis.filterVelocity - filterVelocity_) / response_->cell;
    const int beatSize = burst_->plan.range.beatSize;
    return {folded((hypothesis.velocity.at(cell.doppler) - velocity_) / response_->row,
                   burst_->plan.dopplers),
            beatSize > 0 ? folded(columns, beatSize) : columns};
}

Shadow::Smear Shadow::smearOf(double velocity, double acceleration) const {
    const double time = response_->duration();
    const double halfWidth = response_->range->lobe.halfWidth();
    const double cellsPerVelocity = time / response_->cell;
    const double binsPerAcceleration = 2 * time * time / response_->wavelength;
    const double migration = velocity * cellsPerVelocity;
    // Each frequency of the band has a Doppler of its own, so migration spreads rows too.
    const double bins = migration / std::max(halfWidth, 1.0) + acceleration * binsPerAcceleration;
    // The target is within a step of its own hypothesis, and may be that much nearer to this one.
    const double leastMigration = (velocity - 2 * response_->velocityReach) * cellsPerVelocity;
    const double leastBins =
        (acceleration - 2 * response_->accelerationReach) * binsPerAcceleration;
    // Only the pulses for which it is in the cell, or in the row, add up.
    const double level = crest * std::min(2 * halfWidth / std::max(leastMigration, 1e-3),
                                          1 / std::sqrt(std::max(leastBins, 1e-3)));
    return {0.5 * bins * burst_->plan.dopplers / static_cast<double>(response_->window.size()),
            0.5 * migration + acceleration * time * cellsPerVelocity / 8,
            std::min(level * peak_.flattening, 1.0)};
}

/// `detuning` is the cycles by which the filter's Doppler misses the target's within the pulse.
double Shadow::rangeLevel(double columns, double detuning) const {
    const RangeDesign& range = *response_->range;
    if (detuning == 0) {
        return range.envelope.at(columns);
    }
    const double level = range.detunedEnvelope.at(columns);
    if (detuning < 0.4 || columns > burst_->plan.range.taps) {
        return level;
    }
    // A detuned sweep slides out from under the window. A detuned code may peak anywhere.
    return range.samples == Samples::sweep
               ? std::max(level, std::min(range.lobe.halfWidth() / std::max(columns, 1e-3), 1.0))
               : 1;
}

double Shadow::dopplerLevel(double rows) const {
    return response_->dopplerEnvelope.at(rows) + (burst_->plan.usesBank() ? bankRounding : 0);
}

/// The error of the bank's interpolation repeats with each cell that a filter crosses, which puts
/// lines at multiples of that rate to both sides. This is their level, for a first line of 1.
double Shadow::ripple(double velocity, double rows, double slack) const {
    const int dopplers = burst_->plan.dopplers;
    const double spacing = std::abs(velocity) * dopplers / (response_->prf * response_->cell);
    // Higher lines are taken as a floor.
    double level = 0.02;
    for (const int n : {-3, -2, -1, 1, 2, 3}) {
        level =
            std::max(level, dopplerLevel(std::abs(folded(rows - n * spacing, dopplers)) - slack) /
                                std::abs(n));
    }
    return level * std::min(spacing, 1.0);
}

/// An echo's steps from sample to sample fill a row for each cell that it crosses, and then fall
/// off as a step's spectrum does. Only the ends of a sweep take such steps.
double Shadow::leakShare(double rows) const {
    const double crossed =
        8 * peak_.columnSpread + 2 * std::abs(followed_) * response_->duration() / response_->cell;
    const double rowsInBin = burst_->plan.dopplers / static_cast<double>(response_->window.size());
    const double share = std::min((1 + crossed) * rowsInBin / std::max(rows, 1e-3), 1.0);
    return response_->range->samples == Samples::sweep
               ? share * std::min(share + 8.0 / burst_->plan.range.taps, 1.0)
               : share;
}

Shadow::Bounds Shadow::boundsAt(const Cell& cell) const {
    const RangeDesign& range = *response_->range;
    const Hypothesis& hypothesis = hypothesisOf(*burst_, cell);
    const bool bank = burst_->plan.usesBank();
    const double followed = response_->followed(hypothesis, hypothesis.velocity.at(cell.doppler));
    const Smear smear =
        smearOf(std::abs(followed - followed_), std::abs(hypothesis.acceleration - acceleration_));
    const double detuning = std::abs((hypothesis.filterVelocity - filterVelocity_) *
                                     response_->dopplerPerVelocity * burst_->plan.range.taps);
    const auto inRange = [&](double columns) { return rangeLevel(columns, detuning); };
    const auto inDoppler = [&](double rows) { return dopplerLevel(rows); };
    const Offset offset = offsetOf(cell);
    const double rows = std::abs(offset.rows) - smear.rows;
    const double columns = std::abs(offset.columns) - smear.columns;
    // Motion that the peak's own filter missed brings the sidelobes this much nearer.
    const double nearRows = rows - 2 * peak_.rowSpread - 0.75 * response_->doppler.halfWidth();
    const double nearColumns = columns - 2 * peak_.columnSpread - 0.75 * range.lobe.halfWidth();

    // In its own map the main lobe is not widened, since a valley has parted the cell from it.
    const double rowLobe = response_->doppler.firstNull();
    const double columnLobe = range.lobe.firstNull();
    double mainLobe = inRange(columns) * inDoppler(rows);
    if (notched_) {
        mainLobe = inRange(nearColumns - columnLobe) * inDoppler(nearRows - rowLobe);
    } else if (cell.map != map_) {
        mainLobe = inRange(nearColumns) * inDoppler(nearRows);
    }
    double sidelobes = std::max(inRange(std::max(nearColumns, columnLobe)) * inDoppler(nearRows),
                                inRange(nearColumns) * inDoppler(std::max(nearRows, rowLobe)));
    const double leak = leakOf(range, bank);
    if (bank) {
        const double slack = std::abs(offset.rows) - nearRows;
        sidelobes +=
            std::min(inRange(nearColumns - 0.5 * burst_->plan.bank.taps), 0.5 * leak) *
            std::max(ripple(followed, offset.rows, slack), ripple(followed_, offset.rows, slack));
    }
    const double detuned = leak == 0 ? 0 : std::min(3 * range.detunedEnvelope.at(nearColumns), 1.0);
    const double leaked = std::min(detuned, leak) * leakShare(nearRows);
    return {
        hypothesis.rowGain[cell.doppler] *
            std::max(margin * peak_.height * smear.level * mainLobe, sidelobeScale_ * sidelobes),
        leakScale_ * std::max(detuned * inDoppler(nearRows), leaked)};
}

double Shadow::reach(double amplitude) const {
    const RangeDesign& range = *response_->range;
    const double velocities = search_->velocities.last() - search_->velocities.start;
    const Smear widest = smearOf(std::max(std::abs(search_->velocities.start - followed_),
                                          std::abs(search_->velocities.last() - followed_)) +
                                     response_->follow,
                                 std::max(std::abs(search_->accelerations.start - acceleration_),
                                          std::abs(search_->accelerations.last() - acceleration_)));
    const double gain = burst_->plan.cancellerOrder > 0
                            ? std::ranges::max(hypothesisOf(*burst_, peak_.cell).rowGain)
                            : 1;
    const double lobes =
        burst_->plan.range.count() > 1
            ? burst_->plan.range.taps + std::abs(burst_->coupling) * velocities / response_->cell
            : range.detunedEnvelope.reach(amplitude / std::max(sidelobeScale_ * gain, leakScale_));
    return lobes + widest.columns + 2 * peak_.columnSpread + 2 * range.lobe.firstNull() +
           burst_->plan.bank.taps;
}

} // namespace cw::radar
