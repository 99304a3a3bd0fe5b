#include "core/burst/fields.hpp"
#include "core/burst/run/findings.hpp"
#include "core/io/csv.hpp"
#include "core/run/sheet.hpp"
#include "tests/support/burst_runs.hpp"
#include "tests/support/radar_runs.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::test;
using burst::Verdict;

namespace {

RunResult search(const Scenario& scenario, const RunContext& context = sarContext()) {
    return burst::kind().run(scenario, context);
}

Scenario judged(Scenario scenario, const RunResult& result, std::size_t row, Verdict verdict) {
    const auto findings = burst::findingsOf(result);
    scenario.set(burst::fields().output.verdicts,
                 withVerdict(scenario, findings->setup->band(), findings->candidates,
                             std::array{row}, verdict));
    return scenario;
}

std::vector<Verdict> verdictsOf(const Scenario& scenario, const RunResult& result) {
    const auto findings = burst::findingsOf(result);
    return verdictsOn(scenario, findings->setup->band(), findings->candidates);
}

} // namespace

class BurstPipelineTest : public QObject {
    Q_OBJECT

private slots:
    static void findsEachBurstOnceOnEveryBackEnd() {
        for (const auto& backend : backends()) {
            const RunResult result = search(smallSurvey(threeBursts), contextFor(backend));
            const std::vector<double> times = columnOf(result.found, "time_s");
            QCOMPARE(times.size(), 3);
            CW_COMPARE_NEAR(times[0], 2, 2e-3);
            CW_COMPARE_NEAR(times[1], 4.096, 6e-3);
            CW_COMPARE_NEAR(times[2], 9, 2e-3);
            QCOMPARE(figure(result.report, "completeness"), 1);
            QCOMPARE(figure(result.report, "other_candidates"), 0);
            CW_COMPARE_NEAR(figure(result.report, "recovered"), 1, 0.08);
            CW_COMPARE_NEAR(figure({result.report.targets.at(2).figures, {}}, "dm"), 250, 3);
            QVERIFY(result.dossier->portray(std::array{std::size_t{1}}, contextFor(backend))
                        .at(0)
                        .title.starts_with("Candidate 2"));
        }
    }

    static void aNarrowBandBurstCountsAsFoundDespiteItsLooseDm() {
        for (const char* seed : {"1", "2", "3", "4"}) {
            const RunResult result = search(smallSurvey(
                std::string("burst.1.dm=200 burst.1.time=3 burst.1.width=8ms "
                            "burst.1.subband_width=25MHz burst.1.subband_center=1250MHz "
                            "burst.1.snr=14 seed=") +
                seed));
            QCOMPARE(figure(result.report, "completeness"), 1);
        }
    }

    static void noiseAloneGivesNothing() {
        const RunResult result = search(smallSurvey());
        QVERIFY(result.found.rows.empty());
        QVERIFY(result.report.warnings.empty());
        QVERIFY(!result.rasters.empty());
    }

    static void noiseGivesAboutAsManyCandidatesAsForeseen() {
        const Scenario scenario = smallSurvey("telescope.duration=30 search.snr=4.7");
        const double foreseen = burst::Setup(scenario).falseAlarms(4.7);
        CW_VERIFY_BELOW(15, foreseen);
        CW_COMPARE_NEAR(std::log2(figure(search(scenario).report, "candidates") / foreseen), 0, 1);
    }

    static void aSearchOfDmZeroFindsWhatIsUndispersed() {
        const RunResult result = search(smallSurvey("burst.1.dm=0 burst.1.snr=30 search.max_dm=0"));
        CW_COMPARE_NEAR(figure(result.report, "highest_snr"), 30, 3);
    }

    static void resultsDoNotDependOnMemory() {
        const Scenario scenario = smallSurvey(threeBursts);
        const double least = figure(burst::kind().check(scenario, {}), "memory");
        for (const auto& backend : backends()) {
            const auto rows = [&](double memory) {
                return search(scenario, contextFor(backend, static_cast<std::size_t>(memory)))
                    .found.rows;
            };
            const auto free = rows(0);
            const auto tight = rows(least + 1);
            QCOMPARE(tight.size(), free.size());
            for (std::size_t cell = 0; cell < 4 * free.size(); ++cell) {
                CW_COMPARE_NEAR(tight[cell / 4][cell % 4] / free[cell / 4][cell % 4], 1, 1e-4);
            }
            CW_VERIFY_CONTAINS(refusal([&] { rows(least / 2); }), "--memory allows");
        }
    }

    static void theLeastMemoryHoldsASweepOfVoltages() {
        const Scenario scenario =
            smallSurvey("telescope.bottom=1399MHz telescope.top=1401MHz telescope.channels=2 "
                        "voltage.simulate=true voltage.channels=1 voltage.average=1024 "
                        "voltage.dm=1e5 search.max_dm=1 search.max_width=2ms");
        // DM 100,000 crosses 1 MHz in 0.3 s. Two such sweeps in two polarizations are transformed
        // from one buffer into another.
        const double sweeps = 2 * 2 * 2 * 0.3e6 * sizeof(Complex);
        CW_VERIFY_BELOW(sweeps, figure(burst::kind().check(scenario, {}), "memory"));
    }

    static void bruteForceAgrees() {
        const Scenario scenario = with(smallSurvey(threeBursts), "search.max_dm=600");
        const auto tree = columnOf(search(scenario).found, "snr");
        const auto brute =
            columnOf(search(with(scenario, "search.method=brute-force")).found, "snr");
        QCOMPARE(brute.size(), 3);
        for (std::size_t row = 0; row < brute.size(); ++row) {
            CW_COMPARE_NEAR(tree.at(row) / brute[row], 1, 0.03);
        }
    }

    static void aPulsarAtTheThresholdIsFoundAsOftenAsTheorySays() {
        const RunResult result = search(smallSurvey(
            "telescope.duration=40 pulsar.1.period=0.3217 pulsar.1.dm=120 pulsar.1.width=4ms "
            "pulsar.1.snr=9 pulsar.1.variation=0 search.snr=9 search.max_dm=300"));
        CW_COMPARE_NEAR(predicted(result.report.figures, "completeness"), 0.5, 1e-9);
        CW_COMPARE_NEAR(figure(result.report, "completeness"), 0.5, 0.2);
        CW_COMPARE_NEAR(figure(result.report, "period"), 0.3217, 1e-4);
    }

    static void timesCountFromTheStartOfTheRecording() {
        const Scratch folder;
        RunContext context = sarContext();
        context.datasets = {folder / "all.fil"};
        context.products = {"samples"};
        QVERIFY(search(smallSurvey(threeBursts), context).found.columns.empty());

        const Scenario part = with(burst::kind().adopt(context.datasets).value_or(smallSurvey()),
                                   "input.start=6 burst.1.time=7.5 burst.1.dm=80 burst.1.snr=25");
        const RunResult result = search(part);
        const std::vector<double> samples = columnOf(result.found, "sample");
        QCOMPARE(samples.size(), 2);
        CW_COMPARE_NEAR(samples[0], 7500, 2);
        CW_COMPARE_NEAR(samples[1], 9000, 2);
        QCOMPARE(figure(result.report, "completeness"), 1);
        QCOMPARE(figure(result.report, "other_candidates"), 1);
    }

    static void verdictsSurviveAChangedSearch() {
        Scenario scenario = smallSurvey(threeBursts);
        const RunResult first = search(scenario);
        scenario = judged(judged(scenario, first, 0, Verdict::keep), first, 2, Verdict::keep);
        scenario = judged(scenario, first, 2, Verdict::reject);
        QCOMPARE(scenario.numbers(burst::fields().output.verdicts).size(), 6);

        const Scenario changed = with(scenario, "seed=9 search.min_dm=200 search.tolerance=0.2 "
                                                "burst.1.snr=0");
        const RunResult second = search(changed);
        QVERIFY(verdictsOf(changed, second) == (std::vector{Verdict::none, Verdict::reject}));
        const Scenario cleared = judged(changed, second, 1, Verdict::none);
        QVERIFY(verdictsOf(cleared, first) ==
                (std::vector{Verdict::keep, Verdict::none, Verdict::none}));
    }

    static void aReelWritesNewVerdictsWithoutASearch() {
        const Scratch folder;
        const Scenario scenario = smallSurvey(threeBursts);
        const RunResult result = search(scenario);
        RunContext context = sarContext();
        context.datasets = {folder / "out.csv"};
        result.dossier->writeDatasets(judged(scenario, result, 1, Verdict::reject), context);
        const CsvTable table(folder / "out.csv");
        QCOMPARE(table.numbers(table.column({"verdict"})), (std::vector<double>{0, -1, 0}));
    }

    static void showsProgressAndLeavesNothingWhenStopped() {
        const Scratch folder;
        const Scenario scenario = smallSurvey(threeBursts);
        RunContext context = sarContext();
        context.datasets = {folder / "a.csv", folder / "a.h5", folder / "a.fil"};
        std::vector<double> progress;
        std::stop_source stop;
        constexpr double stopAt = 0.65; // amid the cut-outs
        int frames = 0;
        context.stop = stop.get_token();
        context.onFrame = [&](const auto& /*frame*/) { ++frames; };
        context.onProgress = [&](double fraction) {
            progress.push_back(fraction);
            if (fraction > stopAt) {
                stop.request_stop();
            }
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled, search(scenario, context));
        QCOMPARE(folder.entries(), 0);

        progress.clear();
        context.stop = {};
        search(scenario, context);
        QCOMPARE(folder.entries(), 3);
        QVERIFY(std::ranges::is_sorted(progress) && progress.back() == 1);
        QVERIFY(frames >= 3);
    }
};

CW_TEST_SUITE(BurstPipelineTest)
#include "burst_pipeline_test.moc"
