// Each method's statistic is the cells' average times a ratio that hardly depends on that average.
// The average is treated exactly, and the ratio as that of so many independent cells.

#include "core/radar/cfar/factors.hpp"

#include "core/radar/cfar/numerics.hpp"

#include <algorithm>
#include <utility>

namespace cw::radar {
namespace {

struct Goal {
    double rate;
    double looks;
};

/// Cell averaging, with the cell under test taken as independent, and what that leaves out.
struct Baseline {
    Average average;
    Operation alone;
    double factor;

    Baseline(Average cells, Goal goal)
        : average(std::move(cells)), alone(operationAtRate({average.modes}, goal.looks, goal.rate)),
          factor(operationAtRate(average, goal.looks, goal.rate).factor) {}

    /// The share of a false alarm's power that in effect joins the average.
    [[nodiscard]] double leak() const { return 1 / factor - 1 / alone.factor; }
};

/// Resolves both a statistic worth so many cells and the fall of the cell under test's chance.
double stepFor(double cells, double looks) {
    return 0.5 / std::sqrt((cells + 1) * looks + 8);
}

/// The factor for a statistic of independent cells, carried over to the baseline's cells. Both
/// averages are compared where their rates fall equally steeply.
double factorLike(const Distribution& statistic, double cells, const Baseline& baseline,
                  double looks) {
    const double depth = baseline.alone.depth;
    const Operation averaging = operationAtTilt({{{1 / cells, cells}}}, looks,
                                                cells * depth / std::max(cells - depth, 1e-13));
    const double rate = std::max(averaging.rate, 1e-16);
    const double logFactor = rootOf(
        [&](double u) {
            const double factor = std::exp(u);
            const double crossing =
                statistic.meanOf([&](double value) { return gammaAbove(looks, factor * value); });
            return std::log(rate / std::max(crossing, 1e-300));
        },
        std::log(averaging.factor));
    return baseline.alone.factor * std::exp(logFactor) / averaging.factor;
}

Factors halvesFactors(Training& training, const Column& column, bool greatest, Goal goal) {
    const Baseline baseline(training.averageOf(column.whole), goal);
    const Average before = training.averageOf(column.before);
    const Average after = training.averageOf(column.after);
    const double b = 1.0 * column.before.cells / column.whole.cells;
    const double a = 1 - b;
    // The variance of the halves' difference, times a b, follows from theirs and the whole's.
    const auto cellsAt = [&](double tilt) {
        const double whole = baseline.average.worth(tilt);
        const double variance = b / before.worth(b * tilt) + a / after.worth(a * tilt) - 1 / whole;
        return std::max(1 / std::max(variance, 1e-6), whole);
    };
    const auto greaterOf = [&](double cells) {
        const double shapeB = b * cells * goal.looks;
        const double shapeA = a * cells * goal.looks;
        return Distribution(
            [&](double u) {
                const double value = std::exp(u);
                return std::log(std::exp(gammaLogDensity(shapeB, u)) * gammaBelow(shapeA, value) +
                                std::exp(gammaLogDensity(shapeA, u)) * gammaBelow(shapeB, value));
            },
            0, stepFor(cells, goal.looks));
    };
    const double cells = cellsAt(baseline.alone.tilt);
    const double factor =
        1 / (1 / factorLike(greaterOf(cells), cells, baseline, goal.looks) + baseline.leak());
    const double mean = baseline.average.mean() * greaterOf(cellsAt(0)).meanOf(std::identity());
    if (greatest) {
        return {factor, 1 / mean};
    }
    // To cross the smaller half is to cross either, less the chance of crossing both.
    const double logFactor = rootOf(
        [&](double u) {
            const auto rateOf = [&](const Average& average, double scale) {
                return operationAtFactor(average, goal.looks, scale * std::exp(u)).rate;
            };
            const auto [rarer, commoner] = std::minmax({rateOf(before, 1), rateOf(after, 1)});
            const double both = rateOf(baseline.average, baseline.factor / factor);
            return std::log(goal.rate / (commoner + std::max(rarer - both, 0.0)));
        },
        std::log(operationAtRate(before, goal.looks, goal.rate).factor));
    return {std::exp(logFactor), 1 / (before.mean() + after.mean() - mean)};
}

/// Whether a cell is below a quantile is a series of Laguerre polynomials in its power, and two
/// cells' m-th terms correlate as their powers do, to the m-th. The first term is the average. For
/// the others together, this gives the cells that are worth one independent cell.
double orderedSpread(const Training& training, const Column& column, double looks) {
    const double share = column.share();
    const double quantile = gammaLevel(looks, 1 - share);
    const double x = looks * quantile;
    double scale = std::exp(2 * gammaLogDensity(looks, std::log(quantile))) / looks;
    const double variance = share * (1 - share) - scale;
    const double last = training.overlapOf(column.whole, Training::orders - 1);
    double spread = last;
    double earlier = 0;
    double laguerre = 1;
    for (int m = 2; m < 1 << (Training::orders - 1); ++m) {
        const double next =
            ((2 * m - 3 + looks - x) * laguerre - (m - 2 + looks) * earlier) / (m - 1);
        earlier = std::exchange(laguerre, next);
        scale *= (m - 1.0) * (m - 1) / (m * (m - 1 + looks));
        const auto order = static_cast<int>(std::lround(std::log2(m)));
        spread += scale * laguerre * laguerre / variance *
                  (training.overlapOf(column.whole, order) - last);
    }
    return std::max(spread, 1.0);
}

Distribution orderedStatistic(const Column& column, double cells, double looks) {
    const double rank = std::max((column.rank - 0.5) * cells / column.whole.cells + 0.5, 0.75);
    const double stronger = std::max(cells - rank, -0.25);
    return {[&](double u) {
                const double below = std::max(gammaBelow(looks, std::exp(u)), 1e-300);
                const double above = std::max(gammaAbove(looks, std::exp(u)), 1e-300);
                return (rank - 1) * std::log(below) + stronger * std::log(above) +
                       gammaLogDensity(looks, u);
            },
            std::log(gammaLevel(looks, 1 - rank / (rank + stronger + 1))), stepFor(cells, looks)};
}

/// The quantile of the training cells while the cell under test has that power. A neighbour that
/// it lifts far counts no more than one that it lifts a little past the quantile.
double liftedQuantile(const Training& training, const Column& column, double power, double looks) {
    const std::vector<CellGroup> groups = training.groupsOf(column.whole, 0.05 / power);
    return std::exp(rootOf(
        [&](double u) {
            double below = 0;
            for (const CellGroup& group : groups) {
                // Patnaik's gamma variable for a noncentral one.
                const double mean = group.power + group.leak * power;
                const double shape = looks * mean * mean / (group.power * (2 * mean - group.power));
                below += group.count * gammaBelow(shape, std::exp(u) / mean);
            }
            return below / column.whole.cells - column.share();
        },
        0));
}

Factors orderedFactors(Training& training, const Column& column, Goal goal) {
    const Baseline baseline(training.averageOf(column.whole), goal);
    const double all = column.whole.cells;
    const double mean = baseline.average.mean();
    const double spread = orderedSpread(training, column, goal.looks);
    // The tilt whitens the cells, and the ratio's spread falls in step with the average's.
    const double worth = baseline.average.worth(baseline.alone.tilt);
    const double whitening =
        std::log(all / worth) / std::max(std::log(all / baseline.average.worth(0)), 1e-6);
    const double cells = std::max(all / std::pow(spread, whitening), worth);
    const double alone =
        factorLike(orderedStatistic(column, cells, goal.looks), cells, baseline, goal.looks);
    const double power = alone * mean * gammaLevel(goal.looks, 1 - column.share());
    double leak = 1e-30;
    for (const Mode& mode : baseline.average.leaks) {
        leak += mode.weight;
    }
    const double effect = std::clamp(baseline.leak() / leak, 1e-9, 1.0);
    return {
        power / liftedQuantile(training, column, effect * power, goal.looks),
        1 / (mean * orderedStatistic(column, all / spread, goal.looks).meanOf(std::identity()))};
}

/// A guard within the main lobe leaves cells that a false alarm lifts above the statistic. Fewer
/// cells with the same rank never need a greater factor, so the greatest found is the closest.
double factorWithoutLifted(const Training& training, Column column, double factor, Goal goal) {
    // In so large a window the lifted cells are few, and the lifted quantile describes them well.
    if (column.whole.cells > 1500) {
        return factor;
    }
    for (auto wider = training.withWiderGuard(0.05); wider; wider = wider->withWiderGuard(0.05)) {
        column.whole = regionOf(wider->window(), column.ranges, column.range, Part::whole);
        if (column.whole.cells < column.rank) {
            break;
        }
        factor = std::max(factor, orderedFactors(*wider, column, goal).threshold);
    }
    return factor;
}

} // namespace

Column::Column(const CfarSettings& settings, int mapRanges, int index)
    : ranges(mapRanges), range(index),
      before(regionOf(settings.window, ranges, range, Part::before)),
      after(regionOf(settings.window, ranges, range, Part::after)),
      whole(regionOf(settings.window, ranges, range, Part::whole)),
      rank(std::max(static_cast<int>(std::lround(settings.rankShare * whole.cells)), 1)) {}

const Region& Column::fewestOf(CfarMethod method) const {
    if (method == CfarMethod::cellAveraging || method == CfarMethod::orderedStatistic) {
        return whole;
    }
    return uses(before) && (before.cells <= after.cells || !uses(after)) ? before : after;
}

Factors factorsOf(Training& training, const Column& column, const CfarSettings& settings,
                  double looks) {
    const Goal goal{settings.falseAlarmRate, looks};
    if (settings.method == CfarMethod::orderedStatistic) {
        const Factors factors = orderedFactors(training, column, goal);
        return {factorWithoutLifted(training, column, factors.threshold, goal), factors.mean};
    }
    if (settings.method != CfarMethod::cellAveraging && column.usesBoth()) {
        return halvesFactors(training, column, settings.method == CfarMethod::greatestOf, goal);
    }
    const Average average = training.averageOf(column.fewestOf(settings.method));
    return {operationAtRate(average, looks, goal.rate).factor, 1 / average.mean()};
}

} // namespace cw::radar
