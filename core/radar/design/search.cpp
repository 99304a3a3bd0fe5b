#include "core/radar/design/search.hpp"

#include "core/radar/design/bank.hpp"
#include "core/radar/fields.hpp"

#include <functional>

namespace cw::radar {
namespace {

/// No step or reach is longer, where a burst is too short to tell motions apart.
constexpr double fastest = 1e5;
constexpr int mostFolds = 1024;

struct Interval {
    double least;
    double greatest;
};

/// The miss at which an amplitude, which is 1 without a miss, has fallen by the bank's loss.
double reachOf(const Scenario& scenario, const std::function<double(double)>& amplitude) {
    const double limit = std::sqrt(fromDecibels(-scenario.quantity(fields().processing.bankLoss)));
    double high = 1e-3;
    while (high < fastest && amplitude(high) > limit) {
        high *= 2;
    }
    double low = 0;
    for (int i = 0; i < 12; ++i) {
        const double middle = 0.5 * (low + high);
        (amplitude(middle) > limit ? low : high) = middle;
    }
    return std::min(high, fastest);
}

/// An end that is left to auto mirrors the other, or failing that is 0.
Interval intervalOf(const Scenario& scenario, const Field& least, const Field& greatest,
                    double autoReach) {
    if (scenario.isAuto(least) && scenario.isAuto(greatest)) {
        return {-autoReach, autoReach};
    }
    if (scenario.isAuto(least)) {
        const double end = scenario.quantity(greatest);
        return {end < 0 ? end : -end, std::max(end, 0.0)};
    }
    if (scenario.isAuto(greatest)) {
        const double end = scenario.quantity(least);
        return {std::min(end, 0.0), std::abs(end)};
    }
    if (scenario.quantity(least) > scenario.quantity(greatest)) {
        scenario.reject(least, "is above " + greatest.key + ", which is " +
                                   scenario.text(greatest) + ". Swap them");
    }
    return {scenario.quantity(least), scenario.quantity(greatest)};
}

/// Whole steps from 0, such that no value of the interval is more than half a step from one.
Axis gridOver(const Interval& interval, double step) {
    const double first = std::floor(interval.least / step + 0.501);
    const double last = std::max(std::ceil(interval.greatest / step - 0.501), first);
    return {first * step, step, static_cast<std::size_t>(last - first + 1)};
}

double velocityStepOf(const Scenario& scenario, const PointResponse& response, int dopplers) {
    if (response.follow == 0) {
        return 2 * response.velocityReach;
    }
    // Neighbours overlap by a few rows, so that every peak has both its sides in one map.
    const double rows = std::max(dopplers - 4.0, 0.5 * dopplers);
    const double tuned = reachOf(scenario, [&](double velocity) {
        return response.range->detunedPeak(velocity * response.dopplerPerVelocity);
    });
    return std::min(
        {rows * response.row, 2 * (response.follow + response.velocityReach), 2 * tuned});
}

void placeHypotheses(Search& search, const Scenario& scenario,
                     std::span<const PointResponse> responses, const ChainPlan& plan) {
    const ProcessingFields& f = fields().processing;
    double velocityStep = fastest;
    double accelerationStep = fastest;
    for (const PointResponse& response : responses) {
        velocityStep = std::min(velocityStep, velocityStepOf(scenario, response, plan.dopplers));
        accelerationStep = std::min(accelerationStep, 2 * response.accelerationReach);
    }
    const auto given = [&](const Field& field, double otherwise) {
        return scenario.isAuto(field) ? otherwise : scenario.quantity(field);
    };
    velocityStep = given(f.velocityStep, velocityStep);
    const Interval span =
        intervalOf(scenario, f.minVelocity, f.maxVelocity, std::min(2.5 * velocityStep, 1e4));
    search.minVelocity = span.least;
    search.maxVelocity = span.greatest;
    search.velocities = gridOver(span, velocityStep);
    const Interval accelerations = intervalOf(scenario, f.minAcceleration, f.maxAcceleration, 0);
    search.accelerations = gridOver(accelerations, given(f.accelerationStep, accelerationStep));
    search.accelerationMiss = std::min(0.5 * search.accelerations.step,
                                       std::max(-accelerations.least, accelerations.greatest));
}

/// The least distance at which the folds of all the bursts meet again to within a blur, or `most`
/// of the first burst's folds.
double commonFold(std::span<const double> folds, double blur, int most) {
    for (int n = 1; n < most; ++n) {
        const double distance = n * folds.front();
        if (std::ranges::all_of(folds, [&](double fold) {
                return std::abs(std::remainder(distance, fold)) < blur;
            })) {
            return distance;
        }
    }
    return most * folds.front();
}

void placeVelocitySpan(Search& search, const Scenario& scenario,
                       std::span<const PointResponse> responses, const ChainPlan& plan) {
    const ProcessingFields& f = fields().processing;
    std::vector<double> folds;
    for (const PointResponse& response : responses) {
        folds.push_back(response.row * plan.dopplers);
    }
    const double blur = 0.5 * responses.front().doppler.halfWidth() * responses.front().row;
    const Interval span =
        intervalOf(scenario, f.minVelocity, f.maxVelocity, 0.5 * commonFold(folds, blur, 64));
    if (folds.size() > 1 && span.greatest - span.least > mostFolds * folds.front()) {
        scenario.reject(scenario.isAuto(f.maxVelocity) ? f.minVelocity : f.maxVelocity,
                        "spans more than " + std::to_string(mostFolds) +
                            " folds of velocity. Narrow the span");
    }
    search.minVelocity = span.least;
    search.maxVelocity = span.greatest;
}

double maxRangeOf(const Scenario& scenario, const Sensor& sensor, const PointResponse& response) {
    const Field& field = fields().processing.maxRange;
    std::vector<double> folds(sensor.bursts());
    std::ranges::transform(sensor.prfs, folds.begin(),
                           [](double prf) { return speedOfLight / (2 * prf); });
    if (sensor.slope > 0 || folds.size() == 1) {
        return HUGE_VAL;
    }
    if (scenario.isAuto(field)) {
        const double blur = response.range->lobe.halfWidth() * response.cell;
        return sensor.firstRange + commonFold(folds, blur, 16) - blur;
    }
    if (scenario.quantity(field) - sensor.firstRange > mostFolds * std::ranges::min(folds)) {
        scenario.reject(field, "spans more than " + std::to_string(mostFolds) +
                                   " folds of range. Lower it");
    }
    return scenario.quantity(field);
}

std::size_t minBurstsOf(const Scenario& scenario, std::size_t bursts) {
    const Field& field = fields().processing.minBursts;
    if (scenario.isAuto(field)) {
        return bursts >= 5 ? 3 : std::min<std::size_t>(bursts, 2);
    }
    if (countOf(scenario, field) > bursts) {
        scenario.reject(field, "is more than the " + std::to_string(bursts) +
                                   " pulse rates of a frame. Lower it, or add rates");
    }
    return countOf(scenario, field);
}

} // namespace

void setReaches(PointResponse& response, const Scenario& scenario, int dopplers) {
    response.accelerationReach =
        reachOf(scenario, [&](double acceleration) { return response.coherence(0, acceleration); });
    response.velocityReach =
        reachOf(scenario, [&](double velocity) { return response.keptAtVelocity(velocity); });
    const double halfFold = 0.5 * dopplers * response.row;
    if (halfFold > response.velocityReach) {
        const double spareTaps = mostBankTaps - mostInterpolatorTaps - 1;
        response.follow = std::min(halfFold, spareTaps * response.cell / response.duration());
    }
}

Search searchOf(const Scenario& scenario, const Sensor& sensor,
                std::span<const PointResponse> responses, const ChainPlan& plan) {
    Search search;
    if (scenario.word(fields().processing.doppler) == "bank") {
        placeHypotheses(search, scenario, responses, plan);
    } else {
        placeVelocitySpan(search, scenario, responses, plan);
    }
    search.maxRange = maxRangeOf(scenario, sensor, responses.front());
    search.minBursts = minBurstsOf(scenario, sensor.bursts());
    search.secondLook = scenario.flag(fields().processing.secondLook);
    return search;
}

} // namespace cw::radar
