#include "core/radar/cfar/calibration.hpp"
#include "core/radar/cfar/correlation.hpp"
#include "core/radar/fields.hpp"

#include <fmt/format.h>

namespace cw::radar {
namespace {

enum class Dimensions { both, range, doppler };

/// The first lag at which noise is hardly correlated, which is where a target's main lobe ends. Two
/// cells at least, for a target that lies between cells.
int mainLobeOf(const std::vector<Covariance>& lags) {
    int lag = 1;
    while (lag + 1 < std::ssize(lags) && std::norm(lags[lag] / lags.front()) > 0.05) {
        ++lag;
    }
    return std::max(lag, 2);
}

/// The window along one axis.
struct Side {
    int guard = 0;
    int reach = 0;
    /// Auto may let the reach grow up to here.
    int room = 0;
};

/// `most` is the greatest reach, and `limit` says why.
Side sideOf(const Scenario& scenario, const Field& guard, const Field& training, int lobe, int most,
            const std::string& limit) {
    const auto given = [&](const Field& field, int otherwise) {
        return scenario.isAuto(field) ? otherwise : static_cast<int>(scenario.integer(field));
    };
    const int asked = given(guard, 0) + given(training, 0);
    if (asked > most) {
        scenario.reject(given(training, 0) > 0 ? training : guard,
                        fmt::format("the guard and training cells come to {} on each side, but {}; "
                                    "use at most {}",
                                    asked, limit, most));
    }
    Side side;
    side.guard = given(guard, std::clamp(most - given(training, 1), 0, lobe));
    side.reach = side.guard + given(training, 0);
    side.room = scenario.isAuto(training) ? most : side.reach;
    return side;
}

Side rangeSide(const Scenario& scenario, const ChainPlan& plan, int lobe) {
    const CfarFields& f = fields().cfar;
    // Auto leaves the cell in the middle a training cell; a window that is asked for may overhang.
    const int half = plan.ranges / 2;
    Side side = sideOf(scenario, f.rangeGuard, f.rangeTraining, std::clamp(half - 1, 0, lobe),
                       mostRangeReach, fmt::format("a window reaches {}", mostRangeReach));
    side.room = std::max(std::min(side.room, half), side.reach);
    return side;
}

Side dopplerSide(const Scenario& scenario, const ChainPlan& plan, int lobe) {
    const CfarFields& f = fields().cfar;
    const int fits = (plan.dopplers - 1) / 2;
    return sideOf(scenario, f.dopplerGuard, f.dopplerTraining, lobe,
                  std::min(fits, mostDopplerReach),
                  fits < mostDopplerReach ? fmt::format("the maps have {} rows", plan.dopplers)
                                          : fmt::format("a window reaches {}", mostDopplerReach));
}

void requireTraining(const Scenario& scenario, const ChainPlan& plan, const Side& range,
                     const Side& doppler) {
    const CfarFields& f = fields().cfar;
    if (doppler.reach > doppler.guard || std::min(range.reach, plan.ranges / 2) > range.guard) {
        return;
    }
    const Field* culprit = &f.dimensions;
    for (const Field* field :
         {&f.dopplerGuard, &f.rangeGuard, &f.dopplerTraining, &f.rangeTraining}) {
        const bool isGuard = field == &f.dopplerGuard || field == &f.rangeGuard;
        if (scenario.applies(*field) && !scenario.isAuto(*field) &&
            (scenario.integer(*field) > 0) == isGuard) {
            culprit = field;
        }
    }
    scenario.reject(*culprit, fmt::format("some cells of the maps, which have {} ranges and {} "
                                          "Doppler rows, would have no training cells; use a "
                                          "smaller guard, more training cells or larger maps",
                                          plan.ranges, plan.dopplers));
}

/// Noise that crosses in neighbouring cells gives one report. Where oversampling leaves under
/// four reports for five crossings, the rate is raised so that both stay near the asked one.
double crossingRateOf(double asked, const Correlation& correlation) {
    double reports = 1;
    for (const std::vector<Covariance>* lags : {&correlation.range, &correlation.doppler.front()}) {
        const double shared =
            lags->size() > 1 ? std::min(std::abs((*lags)[1] / lags->front()), 1.0) : 0;
        // The chance that a crossing is the last of its run along this axis.
        reports *= std::erf(std::sqrt(-std::log(asked) * (1 - shared) / (1 + shared)));
    }
    return asked * std::clamp(0.8 / std::max(reports, 0.1), 1.0, 1.3);
}

} // namespace

CfarSettings cfarSettings(const Scenario& scenario, const ChainPlan& plan,
                          const NoiseColour& noise) {
    const CfarFields& f = fields().cfar;
    const auto dimensions = chosen<Dimensions>(scenario, f.dimensions);
    const Correlation correlation = typicalCorrelationOf(plan, noise.sampleLags);
    const std::vector<Covariance>& rows = correlation.doppler.front();
    Side range;
    Side doppler;
    double spread = 1;
    if (dimensions != Dimensions::doppler) {
        range = rangeSide(scenario, plan, mainLobeOf(correlation.range));
        spread *= spreadOf(correlation.range);
    }
    if (dimensions != Dimensions::range) {
        doppler = dopplerSide(scenario, plan, mainLobeOf(rows));
        spread *= spreadOf(rows);
    }
    // At a rate of 1e-6, 64 independent cells lose 0.5 dB. A line of 32 loses 1 dB and stays local.
    const double wanted = spread * (dimensions == Dimensions::both ? 64 : 32);
    const auto grow = [&](Side& side) {
        const int guarded = (2 * range.guard + 1) * (2 * doppler.guard + 1);
        while (side.reach < side.room &&
               (side.reach == side.guard ||
                (2 * range.reach + 1) * (2 * doppler.reach + 1) - guarded < wanted - 0.5)) {
            ++side.reach;
        }
    };
    // Clutter changes faster along Doppler, so the window grows along range first.
    doppler.reach =
        std::min(doppler.reach + static_cast<int>(std::lround(spreadOf(rows))), doppler.room);
    grow(range);
    grow(doppler);
    requireTraining(scenario, plan, range, doppler);
    return {chosen<CfarMethod>(scenario, f.method),
            {range.guard, range.reach, doppler.guard, doppler.reach},
            crossingRateOf(scenario.quantity(f.pfa), correlation),
            scenario.quantity(f.rank),
            noise};
}

} // namespace cw::radar
