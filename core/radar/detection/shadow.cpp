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
}

Shadow::Offset Shadow::offsetOf(const Cell& cell) const {
    const Hypothesis& hypothesis = hypothesisOf(*burst_, cell);
    const auto folded = [](double x, double period) { return x - period * std::rint(x / period); };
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

Shadow::Bounds Shadow::boundsAt(const Cell& cell) const {
    const RangeDesign& range = *response_->range;
    const Hypothesis& hypothesis = hypothesisOf(*burst_, cell);
    const bool bank = burst_->plan.usesBank();
    const Smear smear = smearOf(
        std::abs(response_->followed(hypothesis, hypothesis.velocity.at(cell.doppler)) - followed_),
        std::abs(hypothesis.acceleration - acceleration_));
    const double detuning = std::abs((hypothesis.filterVelocity - filterVelocity_) *
                                     response_->dopplerPerVelocity * burst_->plan.range.taps);
    const auto inRange = [&](double columns) { return rangeLevel(columns, detuning); };
    const auto inDoppler = [&](double rows) {
        return response_->dopplerEnvelope.at(rows) + (bank ? bankRounding : 0);
    };
    const Offset offset = offsetOf(cell);
    const double rows = std::abs(offset.rows) - smear.rows;
    const double columns = std::abs(offset.columns) - smear.columns;
    // Motion that the peak's own filter missed brings the sidelobes this much nearer.
    const double nearRows = rows - 2 * peak_.rowSpread - 0.75 * response_->doppler.halfWidth();
    const double nearColumns = columns - 2 * peak_.columnSpread - 0.75 * range.lobe.halfWidth();

    // In its own map the main lobe is not widened, since a valley has parted the cell from it.
    const double mainLobe =
        smear.level * (cell.map == map_ ? inRange(columns) * inDoppler(rows)
                                        : inRange(nearColumns) * inDoppler(nearRows));
    const double rangeSidelobes = std::min(inRange(nearColumns), inRange(range.lobe.firstNull()));
    const double dopplerSidelobes =
        std::min(inDoppler(nearRows), inDoppler(response_->doppler.firstNull()));
    const double sidelobes = peak_.flattening * std::max(rangeSidelobes * inDoppler(nearRows),
                                                         inRange(nearColumns) * dopplerSidelobes);
    const double leak = leakOf(range, bank);
    const double detuned = std::min(3 * range.detunedEnvelope.at(nearColumns), 1.0);
    const double possible = leak == 0 ? 0
                                      : peak_.flattening * std::max(detuned * inDoppler(nearRows),
                                                                    std::min(detuned, leak));
    const double scale = margin * peak_.height * hypothesis.rowGain[cell.doppler];
    return {scale * std::max(mainLobe, sidelobes), scale * possible};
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
            : range.detunedEnvelope.reach(amplitude /
                                          (margin * peak_.height * peak_.flattening * gain));
    return lobes + widest.columns + 2 * peak_.columnSpread + range.lobe.halfWidth();
}

} // namespace cw::radar
