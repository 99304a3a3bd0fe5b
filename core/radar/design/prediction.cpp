#include "core/radar/design/prediction.hpp"

#include "core/radar/design/point_response.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

#include <numeric>

namespace cw::radar {
namespace {

/// The window's peak amplitude over that of an even sum of all the pulses.
double dopplerEfficiency(const BurstDesign& burst) {
    const std::vector<float>& window = burst.response->window;
    return std::accumulate(window.begin(), window.end(), 0.0) / std::sqrt(burst.plan.pulses);
}

double lossOf(double amplitude) {
    return -toDecibels(std::max(amplitude * amplitude, 1e-30)) + 0.0;
}

} // namespace

double foldedOnto(const Axis& axis, double fold, double value) {
    const double folds = std::floor((value - axis.start + 0.5 * axis.step) / fold);
    return folds == 0 ? value : value - folds * fold;
}

Appearance appearanceOf(const Design& design, std::size_t burstIndex, const Kinematics& target) {
    const BurstDesign& burst = design.bursts[burstIndex];
    const PointResponse& response = *burst.response;
    const Search& search = design.search;
    Appearance seen;
    seen.hypothesis =
        nearestIndex(search.velocities, target.velocity) * search.accelerations.count +
        nearestIndex(search.accelerations, target.acceleration);
    const Hypothesis& hypothesis = burst.hypotheses[seen.hypothesis];
    const double detuning = target.velocity - hypothesis.filterVelocity;
    const double apparent = target.range + burst.coupling * detuning;
    seen.range = apparent < burst.range.start
                     ? apparent
                     : foldedOnto(burst.range, design.rangeFold(burstIndex), apparent);
    seen.velocity = foldedOnto(hypothesis.velocity, burst.velocityFold(), target.velocity);
    const double column = (seen.range - burst.range.start) / burst.range.step;
    const double row = (seen.velocity - hypothesis.velocity.start) / response.row;
    seen.onMap = column >= -0.5 && column < burst.plan.ranges - 0.5;
    seen.column = nearestIndex(burst.range, seen.range);

    const double passed =
        response.range->efficiency * dopplerEfficiency(burst) *
        response.range->detunedPeak(detuning * response.dopplerPerVelocity) *
        cancellerGain(burst.plan.cancellerOrder, target.velocity / burst.velocityFold());
    const auto amplitudeAt = [&](double away, double atRow) {
        const double followed =
            response.followed(hypothesis, hypothesis.velocity.start + atRow * response.row);
        return passed * gainAt(hypothesis, atRow) *
               response.coherence(target.velocity - followed,
                                  target.acceleration - hypothesis.acceleration, away, atRow - row);
    };
    seen.peakLoss = lossOf(amplitudeAt(0, row));
    // A canceller's gains can lift a row beside the nearest.
    const int beside = burst.plan.cancellerOrder > 0
                           ? static_cast<int>(std::ceil(response.doppler.halfWidth()))
                           : 0;
    const auto nearestRow = static_cast<int>(std::floor(row + 0.5));
    const double columns = std::round(column) - column;
    int strongest = nearestRow;
    seen.cellLoss = HUGE_VAL;
    for (int d = nearestRow - beside; d <= nearestRow + beside; ++d) {
        const double loss = lossOf(amplitudeAt(columns, d));
        if (loss < seen.cellLoss) {
            seen.cellLoss = loss;
            strongest = d;
        }
    }
    seen.row = wrap(strongest, burst.plan.dopplers);
    seen.nextColumnLosses = {lossOf(amplitudeAt(columns - 1, strongest)),
                             lossOf(amplitudeAt(columns + 1, strongest))};
    seen.nextRowLosses = {lossOf(amplitudeAt(columns, strongest - 1)),
                          lossOf(amplitudeAt(columns, strongest + 1))};
    return seen;
}

std::vector<Figure> processingFigures(const Design& design) {
    const BurstDesign& burst = design.bursts.front();
    const PointResponse& response = *burst.response;
    const auto count = [](auto n) { return static_cast<double>(n); };
    std::vector<Figure> figures{
        {"range_bins", "Range bins", count(burst.plan.ranges), ""},
        {"doppler_bins", "Doppler bins", count(burst.plan.dopplers), ""},
        {"range_bin", "Range bin", response.cell, "m"},
        {"last_range", "Maps end at", burst.range.last(), "m"},
        {"velocity_bin", "Velocity bin", response.row, "m/s"},
        {"range_window_loss", "Range window's loss",
         std::round(1e3 * lossOf(response.range->efficiency)) / 1e3 + 0.0, "dB"},
        {"doppler_window_loss", "Doppler window's loss",
         std::round(1e3 * lossOf(dopplerEfficiency(burst))) / 1e3 + 0.0, "dB"}};
    const Search& search = design.search;
    if (burst.plan.usesBank()) {
        figures.insert(
            figures.end(),
            {{"hypotheses", "Hypotheses", count(burst.hypotheses.size()), ""},
             {"velocity_step", "Velocity step", search.velocities.step, "m/s"},
             {"acceleration_step", "Acceleration step", search.accelerations.step, "m/s²"},
             {"bank_taps", "Bank's taps", count(burst.plan.bank.taps), ""}});
    }
    if (design.bursts.size() > 1 && std::isfinite(search.maxRange)) {
        figures.push_back({"searched_range", "Searched range", search.maxRange, "m"});
    }
    if (design.bursts.size() > 1 || burst.plan.usesBank()) {
        figures.push_back({"searched_velocity", "Searched velocity",
                           std::max(-search.minVelocity, search.maxVelocity), "m/s"});
    }
    return figures;
}

std::vector<std::string> processingWarnings(const Design& design) {
    const BurstDesign& burst = design.bursts.front();
    if (!burst.plan.usesBank() || design.bursts.size() > 1 || burst.response->follow > 0) {
        return {};
    }
    const Axis& velocities = design.search.velocities;
    const double folds =
        std::max(velocities.step, 2 * burst.response->velocityReach) / burst.velocityFold();
    // The heights in three hypotheses place a target to a step over its amplitude in the noise, and
    // at best to a fiftieth of one. Half a fold has to be 2.5 times that.
    const std::string which =
        velocities.count > 1 && folds < 20
            ? fmt::format(
                  "tells the folds apart only above an SNR of about {:.0f} dB. A weaker target's",
                  toDecibels(std::pow(5 * folds, 2)))
            : "cannot tell the folds apart. A target's";
    return {fmt::format("Velocity folds every {}, and this bank {} velocity may be off by whole "
                        "folds. Add a pulse rate.",
                        formatFigure(burst.velocityFold(), "m/s"), which)};
}

} // namespace cw::radar
