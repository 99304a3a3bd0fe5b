#include "core/radar/run/gate.hpp"

namespace cw::radar {
namespace {

/// What a target may do between two reports without their saying so, in m/s².
constexpr double manoeuvre = 30;
/// A trail follows a target whose velocity is folded this many times.
constexpr double mostFolds = 4;

double lengthOf(const Kinematics& error, const Kinematics& reach) {
    const double x = error.range / reach.range;
    const double y = error.velocity / reach.velocity;
    return std::sqrt(x * x + y * y);
}

double nearestToZero(double value, double fold) {
    return std::abs(value) < fold / 2 ? value : value - fold * std::rint(value / fold);
}

} // namespace

Gate::Gate(const Design& design)
    : folds_{design.rangeFold(0), design.bursts.front().velocityFold()},
      resolvesFolds_(design.bursts.size() > 1),
      burstSeconds_(static_cast<double>(design.sensor.pulses) /
                    std::ranges::min(design.sensor.prfs)),
      rangeStep_(design.bursts.front().range.step),
      lobe_{std::clamp(design.bursts.front().plan.cfar.window.rangeGuard, 2, 8) * rangeStep_,
            design.sensor.wavelength() * std::ranges::max(design.sensor.prfs) /
                static_cast<double>(design.sensor.pulses)} {}

Kinematics Gate::reach(const Kinematics& target) const {
    // Each fold of Doppler shifts a chirp's peak by up to a cell.
    const double coupling = rangeStep_ / folds_.velocity;
    return {lobe_.range + std::abs(target.velocity) * (burstSeconds_ / 2 + coupling),
            lobe_.velocity + std::abs(target.acceleration) * burstSeconds_ / 2};
}

Kinematics Gate::error(const Kinematics& report, const Kinematics& target) const {
    const Kinematics plain{report.range - target.range, report.velocity - target.velocity};
    return resolvesFolds_ ? plain
                          : Kinematics{nearestToZero(plain.range, folds_.range),
                                       nearestToZero(plain.velocity, folds_.velocity)};
}

double Gate::distance(const Kinematics& report, const Kinematics& target) const {
    return lengthOf(error(report, target), reach(target));
}

Gate::Hindsight Gate::lookBack(const Kinematics& later, double seconds) const {
    const double velocity = later.velocity - later.acceleration * seconds;
    const double range = later.range - (later.velocity + velocity) / 2 * seconds;
    Kinematics allowed = reach(later);
    allowed.velocity += manoeuvre * seconds;
    allowed.range += allowed.velocity * seconds / 2;
    return {{range, velocity}, allowed, seconds};
}

double Gate::distance(const Kinematics& earlier, const Hindsight& expected) const {
    Kinematics miss = error(earlier, expected.place);
    if (std::abs(miss.velocity) >= expected.reach.velocity) {
        return HUGE_VAL;
    }
    if (!resolvesFolds_) {
        const double stride = folds_.velocity * expected.seconds;
        miss.range -= std::clamp(std::rint(miss.range / stride), -mostFolds, mostFolds) * stride;
    }
    return lengthOf(miss, expected.reach);
}

} // namespace cw::radar
