#include "core/burst/clean/clean_stream.hpp"
#include "core/burst/clean/relay.hpp"
#include "core/burst/engine/search.hpp"
#include "core/burst/engine/split_plan.hpp"
#include "core/burst/run/setup.hpp"
#include "tests/support/burst_runs.hpp"
#include "tests/support/engine_fixtures.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/thread_team.hpp"

using namespace cw;
using namespace cw::burst;
using namespace cw::test;

namespace {

/// 200 tiles, in which the sieves change three times. A transmitter comes and goes.
Scenario longSurvey(std::string_view assignments = {}) {
    return with(smallSurvey("telescope.channels=24 telescope.duration=409.5 search.max_dm=900 "
                            "telescope.drift=0.05 telescope.drift_time=20 "
                            "interference.1.duty=0.3 interference.1.strength=3"),
                assignments);
}

using HitKey = std::tuple<double, double, int, float>;

void collect(const std::vector<Hit>& hits, std::vector<HitKey>& all) {
    for (const Hit& hit : hits) {
        all.emplace_back(hit.sample, hit.dm, hit.width, hit.snr);
    }
}

void drainInto(Search& search, std::vector<HitKey>& all) {
    while (!search.isDrained()) {
        collect(search.drain(), all);
    }
}

constexpr float lowThreshold = 3.5;

/// Returns what the plan passes on.
std::vector<Half> searchRange(const burst::Setup& setup, const SearchPlan& plan, Backend& backend,
                              TileRange range, int block, std::vector<HitKey>& hits) {
    CleanStream stream(*setup.source, setup.clean, backend,
                       Shifts(setup.clean).startFor(range.first, 0), tilesOf(setup.info()), block);
    Search search(plan, backend, block, lowThreshold, range);
    stream.skipTo(range.first, {});
    for (std::int64_t done = range.first; done < search.inputEnd();) {
        stream.measureNext(search.inputEnd());
        const int count = stream.next(search.input());
        collect(search.push(count), hits);
        done += count;
    }
    drainInto(search, hits);
    return search.takePassed();
}

std::vector<HitKey> searchInRanges(const burst::Setup& setup, const SplitPlan& plan,
                                   Backend& backend) {
    std::vector<HitKey> hits;
    std::optional<Search> coarse;
    if (!plan.coarse.levels.empty()) {
        coarse.emplace(plan.coarse, backend, 1, lowThreshold);
    }
    // Before, on and after a change of sieves, and within the last sweep.
    for (const TileRange range : {TileRange{0, 63}, {63, 64}, {64, 131}, {131, 199}, {199, 200}}) {
        std::vector<Half> passed = searchRange(setup, plan.fine, backend, range, 3, hits);
        if (coarse) {
            collect(coarse->pushPassed(passed), hits);
        }
    }
    if (coarse) {
        drainInto(*coarse, hits);
    }
    std::ranges::sort(hits);
    return hits;
}

void compareResults(const RunResult& shared, const RunResult& alone) {
    QCOMPARE(shared.found.rows.size(), alone.found.rows.size());
    for (std::size_t row = 0; row < alone.found.rows.size(); ++row) {
        for (std::size_t column = 0; column < alone.found.columns.size(); ++column) {
            const double value = alone.found.rows[row][column];
            if (!std::isnan(value)) {
                CW_COMPARE_NEAR(shared.found.rows[row][column], value,
                                1e-5 * std::abs(value) + 1e-9);
            }
        }
    }
    QCOMPARE(shared.report.figures.size(), alone.report.figures.size());
    for (const Figure& one : alone.report.figures) {
        if (one.key != "seconds") {
            CW_COMPARE_NEAR(figure(shared.report, one.key), one.value, 1e-5 * one.value + 1e-12);
        }
    }
    QCOMPARE(shared.rasters.size(), alone.rasters.size());
    for (std::size_t index = 0; index < alone.rasters.size(); ++index) {
        QVERIFY(std::ranges::equal(shared.rasters[index]->values(), alone.rasters[index]->values(),
                                   [](Complex a, Complex b) { return std::abs(a - b) < 1e-3; }));
    }
}

} // namespace

class SharedSearchTest : public QObject {
    Q_OBJECT

private slots:
    static void rangesGiveTheHitsOfTheWholeBitForBit() {
        const burst::Setup setup(longSurvey());
        for (const auto& backend : backends()) {
            std::vector<HitKey> whole;
            searchRange(setup, setup.plan(), *backend, {}, 4, whole);
            std::ranges::sort(whole);
            QVERIFY(
                std::ranges::any_of(whole, [](const HitKey& hit) { return get<2>(hit) > 768; }));
            // The dearer the overlap, the more levels count as coarse.
            const SplitPlan late = splitPlan(setup.plan(), 5, 1e-4);
            const SplitPlan early = splitPlan(setup.plan(), 5, 1);
            QVERIFY(late.fine.levels.size() > 2 && early.coarse.levels.size() > 2);
            for (const SplitPlan& split : {late, early, SplitPlan{setup.plan(), {}}}) {
                const std::vector<HitKey> joined = searchInRanges(setup, split, *backend);
                QCOMPARE(joined.size(), whole.size());
                QVERIFY(joined == whole);
            }
        }
    }

    static void aTeamFindsWhatOneProcessDoes_data() {
        QTest::addColumn<QString>("assignments");
        QTest::addColumn<int>("processes");
        QTest::addColumn<int>("least");
        // Four processes cut at 102.4, 204.8 and 307.2 s, and sieves change at 131.072 s.
        QTest::newRow("bursts on the cuts")
            << "burst.1.time=102.1 burst.1.dm=600 burst.1.snr=200 burst.2.time=204.8 "
               "burst.2.width=0.3 burst.2.dm=850 burst.2.snr=40 burst.3.time=307.2 "
               "burst.3.width=0.2ms burst.3.dm=5 burst.4.time=131 burst.5.time=409.3 "
               "search.snr=5.5"
            << 4 << 5;
        QTest::newRow("a pulsar") << "pulsar.1.period=2.3 pulsar.1.dm=200" << 3 << 150;
        QTest::newRow("one channel")
            << "telescope.channels=1 interference=0 burst.1.dm=0" << 3 << 1;
        QTest::newRow("more processes than tiles")
            << "telescope.duration=3 burst.1.dm=90" << 4 << 1;
    }

    static void aTeamFindsWhatOneProcessDoes() {
        QFETCH(const QString, assignments);
        QFETCH(const int, processes);
        QFETCH(const int, least);
        const Scenario scenario = longSurvey(assignments.toStdString());
        const RunContext context = contextFor(backends().front());
        const RunResult alone = kind().run(scenario, context);
        QVERIFY(std::ssize(alone.found.rows) >= least);
        compareResults(runAsTeam(scenario, context, processes), alone);
    }

    static void aBurstOnAChangeOfSievesKeepsItsSnr() {
        for (const char* time : {"98.3", "130.9", "131.2"}) {
            const RunResult result = kind().run(
                longSurvey(std::string("interference=0 telescope.duration=150 burst.1.snr=60 "
                                       "burst.1.dm=850 burst.1.width=50ms burst.1.time=") +
                           time),
                sarContext());
            QCOMPARE(result.found.rows.size(), 1);
            CW_COMPARE_NEAR(figure(result.report, "recovered"), 0.97, 0.06);
        }
    }

    static void aStreamIsSearchedByTheLeaderAlone() {
        const Scenario scenario =
            with(Scenario(*kind().schema), "stream.source=simulation stream.duration=2 rsp.lanes=1 "
                                           "rsp.beamlets=4 rsp.subbands=400 burst=0");
        const RunContext context = contextFor(backends().front());
        QCOMPARE(figure(runAsTeam(scenario, context, 2).report, "candidates"), 0);
    }
};

CW_TEST_SUITE(SharedSearchTest)
#include "shared_search_test.moc"
