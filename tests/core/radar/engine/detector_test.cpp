#include "core/base/random.hpp"
#include "core/radar/engine/kernels.hpp"
#include "tests/support/engine_fixtures.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using radar::Cell;
using radar::CfarMethod;
using radar::ChainPlan;

namespace {

enum class Background {
    noise,
    /// Some cells are 120 dB up.
    targets,
    /// 100 dB from end to end, and a ridge 60 dB up.
    clutter,
    /// Whole numbers, most of them zero, so that many cells tie.
    steps
};

struct Case {
    int ranges = 150;
    int dopplers = 16;
    radar::CfarWindow window{2, 6, 1, 2};
    Background background = Background::noise;
    double factor = 4;
    double scale = 1;
    /// Of the training cells, for the ordered statistic.
    double rank = 0.75;
};

constexpr int maps = 2;

std::size_t indexOf(const ChainPlan& plan, const Cell& cell) {
    return cell.map * plan.mapSize() + std::size_t{1} * cell.doppler * plan.stride() + cell.range;
}

Cell cellAt(const ChainPlan& plan, int index) {
    return {index / plan.ranges / plan.dopplers, index / plan.ranges % plan.dopplers,
            index % plan.ranges};
}

/// How many training cells lie before and after a cell.
std::pair<int, int> halvesAt(const Case& setup, int range) {
    const radar::CfarWindow& w = setup.window;
    const int outerRows = w.dopplerReach - w.dopplerGuard;
    const auto half = [&](int room) {
        return std::min(room, w.rangeReach) * (2 * w.dopplerReach + 1) -
               std::min(room, w.rangeGuard) * (2 * w.dopplerGuard + 1) + outerRows;
    };
    return {half(range), half(setup.ranges - 1 - range)};
}

ChainPlan planOf(const Case& setup, CfarMethod method) {
    ChainPlan plan;
    plan.ranges = setup.ranges;
    plan.dopplers = setup.dopplers;
    radar::CfarPlan& cfar = plan.cfar;
    cfar.method = method;
    cfar.window = setup.window;
    constexpr int classes = 3;
    for (int d = 0; d < plan.dopplers; ++d) {
        cfar.rowClass.push_back(d % classes);
    }
    const Random random(1, "factors");
    for (int i = 0; i < classes * plan.ranges; ++i) {
        cfar.factor.push_back(static_cast<float>(setup.factor * (0.8 + 0.4 * random.uniform(i))));
    }
    for (int r = 0; r < plan.ranges; ++r) {
        const auto [before, after] = halvesAt(setup, r);
        const int all = before + after;
        const auto weight = [&](int half) {
            return half == 0
                       ? 0
                       : 1 / static_cast<float>(method == CfarMethod::cellAveraging ? all : half);
        };
        cfar.beforeWeight.push_back(weight(before));
        cfar.afterWeight.push_back(weight(after));
        cfar.rank.push_back(std::max(static_cast<int>(setup.rank * all), 1));
    }
    return plan;
}

/// The padding of each row is NaN.
std::vector<float> powersOf(const Case& setup, const ChainPlan& plan) {
    std::vector<float> powers(maps * plan.mapSize(), NAN);
    const Random random(1, "powers");
    for (int i = 0; i < maps * plan.dopplers * plan.ranges; ++i) {
        const Cell cell = cellAt(plan, i);
        double power = -std::log1p(-random.uniform(i));
        if (setup.background == Background::targets && i % 211 == 0) {
            power *= 1e12;
        } else if (setup.background == Background::clutter) {
            const bool ridge = std::abs(cell.doppler - plan.dopplers / 2) < 3;
            power *= fromDecibels((ridge ? 60 : 0) - 100.0 * cell.range / plan.ranges);
        } else if (setup.background == Background::steps) {
            power = std::floor(0.7 * power);
        }
        powers[indexOf(plan, cell)] = static_cast<float>(power * setup.scale);
    }
    return powers;
}

double statisticAt(const ChainPlan& plan, const std::vector<float>& powers, const Cell& cell) {
    const radar::CfarPlan& cfar = plan.cfar;
    const radar::CfarWindow& w = cfar.window;
    std::vector<float> training;
    double before = 0;
    double after = 0;
    for (int d = -w.dopplerReach; d <= w.dopplerReach; ++d) {
        const float* row =
            &powers[indexOf(plan, {cell.map, wrap(cell.doppler + d, plan.dopplers), cell.range})];
        const int last = std::min(w.rangeReach, plan.ranges - 1 - cell.range);
        for (int r = -std::min(w.rangeReach, cell.range); r <= last; ++r) {
            if (std::abs(d) > w.dopplerGuard || std::abs(r) > w.rangeGuard) {
                training.push_back(row[r]);
                (r < 0 || (r == 0 && d < 0) ? before : after) += row[r];
            }
        }
    }
    const double b = before * cfar.beforeWeight[cell.range];
    const double a = after * cfar.afterWeight[cell.range];
    switch (cfar.method) {
    case CfarMethod::cellAveraging:
        return b + a;
    case CfarMethod::greatestOf:
        return std::max(b, a);
    case CfarMethod::smallestOf:
        return cfar.beforeWeight[cell.range] * cfar.afterWeight[cell.range] > 0 ? std::min(b, a)
                                                                                : b + a;
    case CfarMethod::orderedStatistic:
        break;
    }
    const auto nth = training.begin() + cfar.rank[cell.range] - 1;
    std::nth_element(training.begin(), nth, training.end());
    return *nth;
}

struct Verdicts {
    std::vector<Cell> crossing;
    std::vector<Cell> quiet;
};

/// For every cell where that is quick, and otherwise for some all over the maps, and at the ends of
/// range. Cells within rounding of their thresholds may go either way.
Verdicts verdictsOf(const ChainPlan& plan, const std::vector<float>& powers) {
    constexpr double mostVisits = 4e5;
    const radar::CfarWindow& w = plan.cfar.window;
    const int cells = maps * plan.dopplers * plan.ranges;
    const double visits = 1.0 * cells * (2 * w.rangeReach + 1) * (2 * w.dopplerReach + 1);
    const double share = std::max(mostVisits / visits, 60.0 / cells);
    const Random random(1, "cells");
    Verdicts verdicts;
    for (int i = 0; i < cells; ++i) {
        const Cell cell = cellAt(plan, i);
        const bool atEnd = cell.range == 0 || cell.range == plan.ranges - 1;
        if (random.uniform(i) < share * (atEnd ? 20 : 1)) {
            const double threshold =
                statisticAt(plan, powers, cell) *
                plan.cfar.factor[plan.cfar.rowClass[cell.doppler] * plan.ranges + cell.range];
            const double power = powers[indexOf(plan, cell)];
            if (std::abs(power - threshold) >= 1e-5 * threshold) {
                (power > threshold ? verdicts.crossing : verdicts.quiet).push_back(cell);
            }
        }
    }
    return verdicts;
}

void checkCrossings(Backend& backend, const ChainPlan& plan, const std::vector<float>& powers,
                    const Verdicts& verdicts) {
    const Buffer<float> buffer = backend.allocate<float>(powers.size());
    backend.copy(buffer.data(), powers.data(), powers.size());
    const std::vector<Cell> found =
        backend.radarKernels().detector(plan)->detect(buffer.data(), maps, nullptr);
    std::vector<int> times(powers.size());
    for (const Cell& cell : found) {
        QVERIFY(cell.map < maps && cell.doppler < plan.dopplers && cell.range < plan.ranges);
        QCOMPARE(++times[indexOf(plan, cell)], 1);
    }
    const auto isFound = [&](const Cell& cell) { return times[indexOf(plan, cell)] > 0; };
    QCOMPARE(std::ranges::count_if(verdicts.crossing, isFound), std::ssize(verdicts.crossing));
    QCOMPARE(std::ranges::count_if(verdicts.quiet, isFound), 0);
}

void addRows(const char* name, const Case& setup) {
    QTest::addRow("%s, CA", name) << setup << CfarMethod::cellAveraging;
    QTest::addRow("%s, GO", name) << setup << CfarMethod::greatestOf;
    QTest::addRow("%s, SO", name) << setup << CfarMethod::smallestOf;
    QTest::addRow("%s, OS", name) << setup << CfarMethod::orderedStatistic;
}

} // namespace

Q_DECLARE_METATYPE(Case)
Q_DECLARE_METATYPE(CfarMethod)

class DetectorTest : public QObject {
    Q_OBJECT

private slots:
    static void matchesThePlainTest_data() {
        QTest::addColumn<Case>("setup");
        QTest::addColumn<CfarMethod>("method");
        constexpr radar::CfarWindow largest{40, radar::mostRangeReach, 17, radar::mostDopplerReach};
        addRows("5 x 13", {});
        addRows("two neighbours", {.ranges = 1025, .dopplers = 1, .window = {0, 1, 0, 0}});
        addRows("along range", {.ranges = 1100, .dopplers = 2, .window = {3, 19, 0, 0}});
        addRows("along Doppler", {.ranges = 33, .dopplers = 131, .window = {0, 0, 2, 11}});
        addRows("one range", {.ranges = 1, .dopplers = 300, .window = {1, 4, 1, 5}});
        addRows("wider than the map", {.ranges = 9, .window = {2, 30, 0, 1}, .factor = 2});
        addRows("as tall as the map", {.ranges = 64, .dopplers = 7, .window = {1, 3, 1, 3}});
        addRows("guard as tall as the window", {.window = {2, 10, 3, 3}});
        addRows("guard as wide as the window", {.window = {9, 9, 4, 6}});
        addRows("no guard", {.window = {0, 4, 0, 4}});
        addRows("largest", {.ranges = 530, .dopplers = 65, .window = largest, .factor = 1});
        addRows("largest without guard",
                {.ranges = 200, .dopplers = 70, .window = {0, 128, 0, 32}, .factor = 1});
        addRows("many tiles", {.ranges = 1090, .dopplers = 129, .window = {1, 2, 0, 1}});
        addRows("targets", {.background = Background::targets});
        addRows("clutter", {.ranges = 600, .background = Background::clutter});
        addRows("clutter, large", {.ranges = 600,
                                   .dopplers = 32,
                                   .window = {4, 40, 2, 10},
                                   .background = Background::clutter,
                                   .factor = 0.5});
        addRows("ties", {.background = Background::steps, .factor = 1});
        addRows("most cross", {.factor = 0.1});
        addRows("tiny", {.scale = 1e-28});
        addRows("huge", {.scale = 1e32});
        QTest::newRow("weakest") << Case{.factor = 50, .rank = 0} << CfarMethod::orderedStatistic;
        QTest::newRow("strongest") << Case{.factor = 1, .rank = 1} << CfarMethod::orderedStatistic;
    }
    static void matchesThePlainTest() {
        QFETCH(const Case, setup);
        QFETCH(const CfarMethod, method);
        const ChainPlan plan = planOf(setup, method);
        const std::vector<float> powers = powersOf(setup, plan);
        const Verdicts verdicts = verdictsOf(plan, powers);
        QVERIFY(!verdicts.crossing.empty() && !verdicts.quiet.empty());
        test::onEveryTarget([&](const std::shared_ptr<Backend>& backend) {
            checkCrossings(*backend, plan, powers, verdicts);
        });
    }

    static void givesLevelsOverTheWholeRangeOfFloats() {
        const ChainPlan plan = planOf({.ranges = 7401, .dopplers = 1, .window = {0, 1, 0, 0}},
                                      CfarMethod::cellAveraging);
        std::vector<float> powers(plan.mapSize());
        for (int r = 0; r < plan.ranges; ++r) {
            powers[r] = static_cast<float>(fromDecibels(0.1 * r - 370));
        }
        test::onEveryTarget([&](const std::shared_ptr<Backend>& backend) {
            const Buffer<float> buffer = backend->allocate<float>(2 * powers.size());
            backend->copy(buffer.data(), powers.data(), powers.size());
            backend->radarKernels().detector(plan)->detect(buffer.data(), 1,
                                                           buffer.data() + powers.size());
            std::vector<float> levels(powers.size());
            backend->copy(levels.data(), buffer.data() + powers.size(), levels.size());
            for (int r = 0; r < plan.ranges; ++r) {
                CW_COMPARE_NEAR(levels[r], 0.1 * r - 370, 2e-4);
            }
        });
    }
};

CW_TEST_SUITE(DetectorTest)
#include "detector_test.moc"
