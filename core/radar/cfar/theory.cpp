#include "core/radar/cfar/theory.hpp"

#include "core/radar/cfar/numerics.hpp"

#include <numeric>

namespace cw::radar {
namespace {

/// The chances of 0, 1, 2 and so on, for a Poisson count whose mean is a gamma variable. A shape of
/// 0 is a fixed mean. Long double holds the first chance of a large count.
class Count {
public:
    Count(long double mean, long double shape)
        : mean_(mean), shape_(shape),
          chance_(std::exp(shape > 0 ? -shape * std::log1p(mean / shape) : -mean)) {}

    long double next() {
        const long double chance = chance_;
        chance_ *= mean_ / (value_ + 1) * (shape_ > 0 ? (shape_ + value_) / (shape_ + mean_) : 1);
        value_ += 1;
        return chance;
    }

    long double nextSum(int count) {
        long double sum = 0;
        for (int i = 0; i < count; ++i) {
            sum += next();
        }
        return sum;
    }

private:
    long double mean_;
    long double shape_;
    long double chance_;
    long double value_ = 0;
};

/// That of the cross-section as a gamma variable; 0 if it is steady.
int shapeOf(int swerling) {
    return (swerling + 1) / 2;
}

double meanOverCrossSection(int shape, const std::function<double(double)>& function) {
    if (shape == 0) {
        return function(1);
    }
    return Distribution([&](double u) { return gammaLogDensity(shape, u); }, 0, 0.1)
        .meanOf(function);
}

double falseAlarmRateOf(const Threshold& threshold) {
    return static_cast<double>(
        Count(threshold.looks * threshold.mean, threshold.shape).nextSum(threshold.looks));
}

/// A cell with a target sums as many looks of noise as it has, plus a Poisson count more. Such a
/// sum passes the threshold if fewer events of another Poisson process fall below that.
double crossingChance(int shape, double snr, const Threshold& threshold) {
    // So high a threshold would take too many terms, and the noise in the cell hardly counts.
    if (threshold.mean > 1000 && threshold.shape > 0) {
        return meanOverCrossSection(shape, [&](double crossSection) {
            return gammaBelow(threshold.shape, (1 + snr * crossSection) / threshold.mean);
        });
    }
    Count target(threshold.looks * snr, shape);
    Count events(threshold.looks * threshold.mean, threshold.shape);
    long double missed = 1 - events.nextSum(threshold.looks);
    long double left = 1;
    long double chance = 1;
    while (missed > 1e-15L && left > 1e-15L) {
        const long double weight = target.next();
        chance -= weight * missed;
        left -= weight;
        missed -= events.next();
    }
    return static_cast<double>(chance);
}

double atLeast(int needed, std::span<const Chance> bursts, int shape, double crossSection) {
    std::vector<double> ofCount(bursts.size() + 1);
    ofCount.front() = 1;
    for (const Chance& burst : bursts) {
        const double seen = crossingChance(shape, burst.snr * crossSection, burst.threshold);
        for (std::size_t count = bursts.size(); count > 0; --count) {
            ofCount[count] += seen * (ofCount[count - 1] - ofCount[count]);
        }
        ofCount.front() *= 1 - seen;
    }
    return std::reduce(ofCount.begin() + std::min<std::ptrdiff_t>(needed, std::ssize(ofCount)),
                       ofCount.end());
}

} // namespace

Threshold fixedThreshold(double falseAlarmRate, int looks) {
    return {looks, gammaLevel(looks, falseAlarmRate), 0};
}

Threshold cfarThreshold(const ChainPlan& plan, int doppler, int range) {
    const CfarPlan& cfar = plan.cfar;
    const int at = cfar.rowClass[doppler] * plan.ranges + range;
    Threshold threshold{plan.looks, 1.0 * cfar.factor[at] / cfar.meanFactor[at], 0};
    const Threshold fixed = fixedThreshold(cfar.falseAlarmRate, plan.looks);
    if (threshold.mean <= fixed.mean * (1 + 1e-6)) {
        return fixed;
    }
    // It is higher than a fixed one because it varies, so the rate tells by how much.
    const auto excess = [&](double u) {
        return std::log(
            cfar.falseAlarmRate /
            std::max(falseAlarmRateOf({plan.looks, threshold.mean, std::exp(u)}), 1e-300));
    };
    threshold.shape = std::exp(rootOf(excess, 4));
    return threshold;
}

Threshold cfarThreshold(const ChainPlan& plan) {
    return cfarThreshold(plan, plan.dopplers / 4, plan.ranges / 2);
}

double detectionProbability(int swerling, double snr, const Threshold& threshold) {
    return crossingChance(shapeOf(swerling), snr, threshold);
}

double detectionProbability(int swerling, std::span<const Chance> bursts, int needed) {
    if (swerling % 2 == 0 || bursts.size() == 1) {
        return atLeast(needed, bursts, shapeOf(swerling), 1);
    }
    return meanOverCrossSection(shapeOf(swerling), [&](double crossSection) {
        return atLeast(needed, bursts, 0, crossSection);
    });
}

double requiredSnr(int swerling, double probability, const Threshold& threshold) {
    const auto excess = [&](double u) {
        return detectionProbability(swerling, std::exp(u), threshold) - probability;
    };
    return std::exp(rootOf(excess, std::log(threshold.mean)));
}

double cfarLoss(const ChainPlan& plan) {
    return toDecibels(requiredSnr(1, 0.5, cfarThreshold(plan)) /
                      requiredSnr(1, 0.5, fixedThreshold(plan.cfar.falseAlarmRate, plan.looks)));
}

} // namespace cw::radar
