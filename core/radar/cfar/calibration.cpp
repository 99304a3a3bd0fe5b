#include "core/radar/cfar/calibration.hpp"

#include "core/radar/cfar/factors.hpp"
#include "core/radar/cfar/numerics.hpp"

#include <algorithm>
#include <deque>
#include <mutex>
#include <stdexcept>

namespace cw::radar {
namespace {

/// All that the thresholds depend on.
struct Problem {
    CfarSettings settings;
    int ranges;
    int dopplers;
    double looks;
    Correlation correlation;
    NotchEnds ends;

    bool operator==(const Problem&) const = default;
};

/// The three ways in which a row's noise moves the logarithm of its rate: through the training
/// cells' mean, their variance, and what leaks into them from the cell under test.
using Signature = std::array<double, 3>;

std::vector<Signature> signaturesOf(const Problem& problem) {
    const CfarWindow& window = problem.settings.window;
    const Correlation& correlation = problem.correlation;
    std::vector<double> counts(window.dopplerReach + 1);
    std::vector<double> leaks(counts.size());
    for (int row = 0; row <= window.dopplerReach; ++row) {
        for (int column = -window.rangeReach; column <= window.rangeReach; ++column) {
            if (row > window.dopplerGuard || std::abs(column) > window.rangeGuard) {
                counts[row] += 1;
                leaks[row] += std::norm(correlation.ofColumns(column, 0));
            }
        }
    }
    const auto rows = static_cast<int>(correlation.doppler.size());
    std::vector<double> spreads(rows);
    std::ranges::transform(correlation.doppler, spreads.begin(), spreadOf);
    const double rangeSpread = spreadOf(correlation.range);
    const double depth = -std::log(problem.settings.falseAlarmRate);
    std::vector<Signature> signatures;
    for (int row = 0; row < rows; ++row) {
        const double power = correlation.ofRows(row, row).real();
        double cells = 0;
        Signature sums{};
        for (int offset = -window.dopplerReach; offset <= window.dopplerReach; ++offset) {
            const int other = row + offset;
            const double count = counts[std::abs(offset)];
            cells += count;
            sums[0] += count * correlation.ofRows(other, other).real() / power;
            sums[1] += count * spreads[wrap(other, rows)] * rangeSpread;
            sums[2] += leaks[std::abs(offset)] * std::norm(correlation.ofRows(other, row) / power);
        }
        signatures.push_back({depth * std::sqrt(problem.looks) * std::log(sums[0] / cells),
                              depth * std::log1p(depth * sums[1] / (2 * cells * cells)),
                              depth * std::log1p(depth * sums[2] / sums[0])});
    }
    return signatures;
}

/// Gives rows with like noise one class, and returns the first row of each.
std::vector<int> classifyRows(const Problem& problem, std::vector<int>& rowClass) {
    constexpr std::size_t mostClasses = 12;
    const std::vector<Signature> signatures = signaturesOf(problem);
    rowClass.assign(problem.dopplers, 0);
    std::vector<int> firsts;
    for (double tolerance = 0.04; firsts.empty() || firsts.size() > mostClasses; tolerance *= 1.5) {
        firsts.clear();
        for (int row = 0; row < std::ssize(signatures) && firsts.size() <= mostClasses; ++row) {
            const Signature& own = signatures[row];
            const auto like = std::ranges::find_if(firsts, [&](int first) {
                const Signature& other = signatures[first];
                return std::hypot(own[0] - other[0], own[1] - other[1], own[2] - other[2]) <
                       tolerance;
            });
            rowClass[row] = static_cast<int>(like - firsts.begin());
            if (like == firsts.end()) {
                firsts.push_back(row);
            }
        }
    }
    return firsts;
}

/// The columns whose factors are worked out. Between them the window changes by little.
std::vector<int> anchorsOf(const std::vector<Column>& columns, CfarMethod method) {
    const auto alike = [&](const Column& a, const Column& b) {
        const int cells = a.fewestOf(method).cells;
        const double growth = cells > 64 ? 1.15 : 1 + cells / 600.0;
        return a.usesBoth() == b.usesBoth() && b.whole.cells <= growth * a.whole.cells &&
               std::abs(b.fewestOf(method).cells - cells) <= (growth - 1) * cells;
    };
    std::vector<int> anchors{0};
    for (int r = 1; r < std::ssize(columns); ++r) {
        if (r + 1 == std::ssize(columns) || !alike(columns[anchors.back()], columns[r + 1])) {
            anchors.push_back(r);
        }
    }
    return anchors;
}

/// `levels` are about the statistic's mean, which jumps with the rank where the threshold does not.
std::vector<Factors> edgeFactors(const Problem& problem, const std::vector<Column>& columns,
                                 const std::vector<double>& levels, int row) {
    Training training(problem.correlation, problem.settings.window, row);
    std::vector<Factors> factors(columns.size());
    int from = 0;
    for (const int to : anchorsOf(columns, problem.settings.method)) {
        factors[to] = factorsOf(training, columns[to], problem.settings, problem.looks);
        const auto place = [&](int r) {
            return 1.0 / columns[r].fewestOf(problem.settings.method).cells;
        };
        for (int r = from + 1; r < to; ++r) {
            const double span = place(to) - place(from);
            const double share = span == 0 ? 0 : (place(r) - place(from)) / span;
            for (const auto member : {&Factors::threshold, &Factors::mean}) {
                const double start = factors[from].*member * levels[from];
                const double end = factors[to].*member * levels[to];
                factors[r].*member = start * std::pow(end / start, share) / levels[r];
            }
        }
        from = to;
    }
    return factors;
}

/// Hypotheses share their thresholds but not their notch, so a whole column's is raised until its
/// rows have the asked rate on average.
void raiseEnds(const Problem& problem, CfarPlan& plan) {
    const auto& rows = problem.ends.powers;
    const double share = problem.ends.share;
    const double rate = problem.settings.falseAlarmRate;
    const double threshold = gammaLevel(problem.looks, rate);
    for (int r = 0; !rows.empty() && r < std::ssize(rows.front()); ++r) {
        const auto excess = [&](double u) {
            double sum = (1 - share) * gammaAbove(problem.looks, threshold * std::exp(u));
            for (const std::vector<double>& powers : rows) {
                sum +=
                    share / static_cast<double>(rows.size()) *
                    gammaAbove(problem.looks, threshold * std::exp(u) / std::max(powers[r], 1e-6));
            }
            return std::log(rate / std::max(sum, 1e-300));
        };
        const auto raise = static_cast<float>(std::exp(std::max(rootOf(excess, 0), 0.0)));
        for (std::size_t first = 0; first < plan.factor.size(); first += problem.ranges) {
            plan.factor[first + r] *= raise;
            plan.factor[first + problem.ranges - 1 - r] *= raise;
        }
    }
}

/// Only the columns up to the first whole window are worked out. The far end mirrors the near one.
CfarPlan solve(const Problem& problem) {
    const CfarSettings& settings = problem.settings;
    const int last = std::min(settings.window.rangeReach, (problem.ranges - 1) / 2);
    std::vector<Column> columns;
    std::vector<double> levels;
    for (int r = 0; r <= last; ++r) {
        const Column& column = columns.emplace_back(settings, problem.ranges, r);
        if (column.whole.cells == 0) {
            throw std::invalid_argument("the CFAR window leaves a cell without training cells");
        }
        levels.push_back(settings.method == CfarMethod::orderedStatistic
                             ? gammaLevel(problem.looks, 1 - column.share())
                             : 1);
    }
    const auto like = [&](int r) { return std::min({r, problem.ranges - 1 - r, last}); };
    CfarPlan plan;
    plan.method = settings.method;
    plan.window = settings.window;
    plan.falseAlarmRate = settings.falseAlarmRate;
    for (int r = 0; r < problem.ranges; ++r) {
        const Column& column = columns[like(r)];
        const auto weightOf = [&](const Region& half) {
            if (settings.method == CfarMethod::cellAveraging) {
                return 1.0F / static_cast<float>(column.whole.cells);
            }
            return column.uses(half) ? 1.0F / static_cast<float>(half.cells) : 0.0F;
        };
        const bool mirrored = 2 * r >= problem.ranges;
        plan.beforeWeight.push_back(weightOf(mirrored ? column.after : column.before));
        plan.afterWeight.push_back(weightOf(mirrored ? column.before : column.after));
        plan.rank.push_back(column.rank);
    }
    for (const int row : classifyRows(problem, plan.rowClass)) {
        const std::vector<Factors> factors = edgeFactors(problem, columns, levels, row);
        for (int r = 0; r < problem.ranges; ++r) {
            plan.factor.push_back(static_cast<float>(factors[like(r)].threshold));
            plan.meanFactor.push_back(static_cast<float>(factors[like(r)].mean));
        }
    }
    raiseEnds(problem, plan);
    return plan;
}

} // namespace

CfarPlan calibrate(const ChainPlan& plan, const CfarSettings& settings) {
    // Most edits of a scenario, and most of its pulse rates, leave the problem as it was.
    constexpr std::size_t remembered = 16;
    static std::mutex mutex;
    static std::deque<std::pair<Problem, CfarPlan>> solved;

    const NoiseColour& noise = settings.noise;
    Problem problem{settings,
                    plan.ranges,
                    plan.dopplers,
                    noise.lookPowers.empty()
                        ? plan.looks
                        : equalLooks(noise.lookPowers, settings.falseAlarmRate),
                    correlationOf(plan, settings.window, noise.sampleLags),
                    notchEndsOf(plan, noise.sampleLags)};
    {
        const std::scoped_lock lock(mutex);
        for (const auto& [earlier, thresholds] : solved) {
            if (earlier == problem) {
                return thresholds;
            }
        }
    }
    CfarPlan thresholds = solve(problem);
    const std::scoped_lock lock(mutex);
    solved.emplace_front(std::move(problem), thresholds);
    if (solved.size() > remembered) {
        solved.pop_back();
    }
    return thresholds;
}

} // namespace cw::radar
