#include "core/burst/fields.hpp"
#include "core/burst/files/recording.hpp"
#include "core/burst/run/findings.hpp"
#include "core/io/atomic_file.hpp"
#include "core/io/hdf5.hpp"
#include "core/run/catalog.hpp"
#include "tests/support/burst_runs.hpp"
#include "tests/support/radar_runs.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"

#include <numeric>

using namespace cw;
using namespace cw::test;
namespace fs = std::filesystem;

namespace {

/// Two lanes of 4 beamlets at 35 MHz, where DM 1 sweeps for a quarter of a second.
Scenario beamlets(std::string_view assignments) {
    return with(with(Scenario(*burst::kind().schema),
                     "stream.source=simulation stream.duration=6s rsp.lanes=2 rsp.beamlets=4 "
                     "rsp.bits=8 rsp.blocks=64 rsp.subbands=180 search.max_dm=6"),
                assignments);
}

/// PSR B0950+08.
constexpr double period = 0.253065;
constexpr double dm = 2.9693;
const std::string pulsar = "pulsar.1.period=0.253065 pulsar.1.dm=2.9693 pulsar.1.time=0.1 "
                           "pulsar.1.width=10ms pulsar.1.snr=20 pulsar.1.variation=0 ";
const std::string twoBursts = "burst.1.time=1.5 burst.1.dm=4 burst.1.snr=30 burst.1.width=20ms "
                              "burst.2.time=4 burst.2.dm=2 burst.2.snr=14 burst.2.width=20ms ";

RunResult search(const Scenario& scenario, const RunContext& context = sarContext()) {
    return burst::kind().run(scenario, context);
}

RunContext writing(std::vector<fs::path> files) {
    RunContext context = sarContext();
    context.datasets = std::move(files);
    return context;
}

Scenario dumping(Scenario scenario, const fs::path& folder) {
    scenario.set(burst::fields().live.dumps, folder.string());
    return scenario;
}

std::vector<fs::path> dumpsIn(const fs::path& folder) {
    std::vector<fs::path> files(fs::directory_iterator(folder), {});
    std::erase_if(files, [](const fs::path& file) { return file.extension() != ".packets"; });
    std::ranges::sort(files);
    return files;
}

QString warningsOf(const Report& report) {
    return QString::fromStdString(
        std::accumulate(report.warnings.begin(), report.warnings.end(), std::string()));
}

} // namespace

class StreamRunTest : public QObject {
    Q_OBJECT

private slots:
    static void aPulsarSentOverLoopbackIsFoundLive_data() {
        QTest::addColumn<QString>("network");
        QTest::newRow("whole") << "stream.loss=0";
        QTest::newRow("lost and reordered") << "stream.loss=0.01 stream.reorder=0.05";
    }

    static void aPulsarSentOverLoopbackIsFoundLive() {
        QFETCH(const QString, network);
        const Scenario scenario = beamlets(pulsar + "stream.source=loopback stream.duration=5s " +
                                           "stream.ring=64MiB " + network.toStdString());
        QVERIFY(burst::kind().isLive(scenario));
        RunContext context = sarContext();
        int bulletins = 0;
        context.onBulletin = [&](const Bulletin&) { ++bulletins; };
        const Report report = search(scenario, context).report;
        CW_COMPARE_NEAR(figure(report, "period") / period, 1, 0.01);
        CW_COMPARE_NEAR(figure(report, "period_dm") / dm, 1, 0.01);
        QCOMPARE(figure(report, "other_candidates"), 0);
        QCOMPARE(figure(report, "unsearched"), 0);
        QVERIFY(bulletins > 1);
    }

    static void theExampleFindsItsPulsarAndNothingElse() {
        const Report report = search(openInputs({"example:nenufar-pulsar"})).report;
        QCOMPARE(warningsOf(report), "");
        CW_VERIFY_BELOW(figure(report, "delay"), 10);
        QCOMPARE(figure(report, "completeness"), 1);
        QCOMPARE(figure(report, "other_candidates"), 0);
        CW_COMPARE_NEAR(figure(report, "period"), 1.292241, 1e-3);
        CW_COMPARE_NEAR(figure(report, "period_dm"), 5.75066, 0.02);
    }

    static void aSourceThatWaitsGivesTheSameEveryTime() {
        const Scenario scenario =
            beamlets(pulsar + "stream.duration=15s voltage.average=16 stream.loss=0.01");
        for (const auto& backend : backends()) {
            RunContext watched = contextFor(backend);
            std::string lines;
            std::size_t batches = 0;
            watched.onLines = [&](std::string_view more) {
                lines += more;
                ++batches;
                QTest::qSleep(50);
            };
            const RunResult result = search(scenario, watched);
            QVERIFY(result.found.rows == search(scenario, contextFor(backend)).found.rows);
            QCOMPARE(figure(result.report, "completeness"), 1);
            QCOMPARE(figure(result.report, "other_candidates"), 0);
            QVERIFY(batches > 2);
            QCOMPARE(std::ranges::count(lines, '\n'), std::ssize(result.found.rows));
            QVERIFY(lines.starts_with("snr="));
        }
    }

    static void recordedSpectraAndPacketsGiveTheSameBurstsAtTheSameDates() {
        const Scratch scratch;
        const RunResult first =
            search(beamlets(twoBursts), writing({scratch / "a.fil", scratch / "a.packets"}));
        QCOMPARE(first.found.rows.size(), 2);
        // The simulation begins on 1 January 2025.
        CW_COMPARE_NEAR(columnOf(first.found, "mjd")[0], 60676 + 1.5 / 86400, 0.05 / 86400);
        Scenario again = beamlets("stream.source=files stream.duration=auto");
        again.set(burst::fields().stream.files, std::vector{(scratch / "a.packets").string()});
        for (const Scenario& scenario :
             {again, with(burst::recordingScenario({scratch / "a.fil"}), "search.max_dm=6")}) {
            const Listing found = search(scenario).found;
            QCOMPARE(found.rows.size(), 2);
            for (std::size_t row = 0; row < 2; ++row) {
                CW_COMPARE_NEAR(columnOf(found, "snr")[row], columnOf(first.found, "snr")[row],
                                0.5);
                CW_COMPARE_NEAR(columnOf(found, "mjd")[row], columnOf(first.found, "mjd")[row],
                                0.005 / 86400);
            }
        }
    }

    static void theDossierNeedsNoNewRun() {
        const Scratch scratch;
        const Scenario scenario = beamlets(twoBursts);
        const RunResult result = search(scenario);
        const std::vector<std::size_t> rows = result.dossier->pagedRows(scenario);
        QCOMPARE(rows.size(), 2);
        const std::vector<Sheet> pages = result.dossier->portray(rows, sarContext());
        for (const std::size_t row : rows) {
            // The peak of its plane of DM and time.
            CW_COMPARE_NEAR(findPeak(*pages[row].rasters.back()).value.real() /
                                columnOf(result.found, "snr")[row],
                            1, 0.2);
        }
        result.dossier->writeDatasets(scenario, writing({scratch / "a.h5", scratch / "a.cand"}));
        QCOMPARE(std::ranges::count(contentsOf(scratch / "a.cand"), '\n'), 2);
        const hdf5::File file = hdf5::File::open(scratch / "a.h5");
        const hdf5::Dataset plane = file.dataset("/cutouts/1/dm_time");
        std::vector<double> values(plane.shape()[0] * plane.shape()[1]);
        plane.read(plane.whole(), values);
        CW_COMPARE_NEAR(std::ranges::max(values) / columnOf(result.found, "snr")[0], 1, 0.2);
        CW_VERIFY_CONTAINS(
            refusal([&] { result.dossier->writeDatasets(scenario, writing({scratch / "a.fil"})); }),
            "before the run starts");
    }

    static void finishEndsAnEndlessStreamWithItsResultsAndFiles() {
        const Scratch scratch;
        RunContext context = writing({scratch / "a.csv", scratch / "a.fil"});
        const std::stop_source finish;
        context.finish = finish.get_token();
        std::shared_ptr<const Raster> frame;
        context.onFrame = [&](const auto& next) {
            frame = frame && finish.stop_requested() ? frame : next;
        };
        std::shared_ptr<const Dossier> early;
        context.onBulletin = [&](const Bulletin& bulletin) {
            if (!early && !bulletin.found.rows.empty() && !frame->info().markers.empty()) {
                early = bulletin.dossier;
                finish.request_stop();
            }
        };
        const RunResult result =
            search(beamlets(pulsar + "stream.source=loopback stream.duration=auto "
                                     "voltage.channels=4 voltage.average=16 search.max_dm=4 "
                                     "search.max_width=0.1 stream.ring=64MiB"),
                   context);
        const double duration = figure(result.report, "duration");
        QVERIFY(result.found.rows.size() > 1);
        QCOMPARE(std::ranges::count(contentsOf(scratch / "a.csv"), '\n'),
                 std::ssize(result.found.rows) + 1);
        const auto spectra = burst::openRecording(burst::recordingScenario({scratch / "a.fil"}));
        CW_COMPARE_NEAR(spectra->info().samples * spectra->info().band.sampleTime, duration, 1e-6);
        const Sheet page =
            early->portray(std::array{early->bestRow().value_or(0)}, sarContext()).front();
        CW_VERIFY_BELOW(8, findPeak(*page.rasters.back()).value.real());
    }

    static void aStopLeavesNoFile() {
        const Scratch scratch;
        RunContext context = writing({scratch / "a.csv", scratch / "a.fil", scratch / "a.pcap"});
        const std::stop_source stop;
        context.stop = stop.get_token();
        context.onBulletin = [&](const Bulletin&) { stop.request_stop(); };
        QVERIFY_THROWS_EXCEPTION(Cancelled, search(beamlets("stream.duration=1h"), context));
        QCOMPARE(scratch.entries(), 0);
    }

    static void aBurstIsFoundAgainInItsDumpAndNoDumpIsOverwritten() {
        const Scratch scratch;
        const Scenario scenario =
            dumping(beamlets(twoBursts + "stream.duration=25s burst.1.time=12 "
                                         "stream.loss=0.01 live.dump_snr=20"),
                    scratch / "dumps");
        const RunResult result = search(scenario);
        QCOMPARE(figure(result.report, "dumps"), 1);
        const fs::path dump = dumpsIn(scratch / "dumps").at(0);
        QVERIFY(dump.filename().string().starts_with("20250101T000012."));
        const Listing again = search(openInputs({dump.string()})).found;
        QCOMPARE(again.rows.size(), 1);
        CW_COMPARE_NEAR(columnOf(again, "snr")[0] / columnOf(result.found, "snr")[1], 1, 0.1);
        CW_COMPARE_NEAR(columnOf(again, "dm")[0], 4, 0.04);
        CW_COMPARE_NEAR(columnOf(again, "mjd")[0], columnOf(result.found, "mjd")[1], 0.01 / 86400);

        writeFile(dump, "mine");
        search(scenario);
        QCOMPARE(dumpsIn(scratch / "dumps").size(), 2);
        QCOMPARE(contentsOf(dump), "mine");
    }

    static void aDumpOfADefaultBandIsSearchedWithNoIdleSetting() {
        const Scratch scratch;
        Scenario scenario = beamlets("rsp.station=lofar rsp.blocks=16 stream.duration=2s "
                                     "burst.1.time=1 burst.1.dm=4 burst.1.snr=30 "
                                     "burst.1.width=4ms clean.zero_dm=false");
        scenario.set(burst::fields().rsp.subbands, std::string());
        const RunResult live = search(dumping(scenario, scratch.path()));
        const Scenario again = burst::recordingScenario({dumpsIn(scratch.path()).at(0)});
        QVERIFY(again.word(burst::fields().live.dumps).empty());
        QVERIFY(again.isAuto(burst::fields().rsp.blocks));
        CW_COMPARE_NEAR(columnOf(search(again).found, "dm").at(0), columnOf(live.found, "dm").at(0),
                        0.5);
    }

    static void dumpsKeepToTheirCapAndTheStrongestGoesFirst() {
        const Scratch scratch;
        const Report report =
            search(dumping(beamlets(twoBursts + "live.dump_disk=30MB"), scratch.path())).report;
        CW_VERIFY_CONTAINS(warningsOf(report), "For 1 candidate, no dump was written");
        const std::vector<fs::path> dumps = dumpsIn(scratch.path());
        QCOMPARE(dumps.size(), 1);
        QVERIFY(dumps[0].filename().string().starts_with("20250101T000001."));
        CW_VERIFY_BELOW(fs::file_size(dumps[0]), 30e6);
    }

    static void aFullDiskCostsTheDumpsAndNotTheCandidates() {
        const Scratch scratch;
        const FileSizeLimit limit(1 << 20);
        const RunResult result = search(dumping(beamlets(twoBursts), scratch.path()));
        QCOMPARE(result.found.rows.size(), 2);
        CW_VERIFY_CONTAINS(warningsOf(result.report), "For 2 candidates, the dump failed");
        QCOMPARE(scratch.entries(), 0);
    }

    static void theCheckSaysWhenTheHistoryCannotHoldASweep() {
        const Scratch scratch;
        const Scenario scenario =
            dumping(beamlets("stream.source=udp stream.duration=auto"), scratch / "dumps");
        QCOMPARE(warningsOf(burst::kind().check(scenario, {})), "");
        CW_VERIFY_CONTAINS(
            warningsOf(burst::kind().check(with(scenario, "live.dump_memory=5MB"), {})),
            "Raise live.dump_memory");
        QCOMPARE(scratch.entries(), 0);
    }

    static void dumpsThatCannotBeWholeAreRefusedUnlessTheirMemoryIsGiven() {
        const Scratch scratch;
        RunContext context = sarContext();
        context.memory = 200 << 20;
        const Scenario scenario = dumping(beamlets("stream.duration=20s"), scratch / "dumps");
        CW_VERIFY_CONTAINS(refusal([&] { search(scenario, context); }), "whole dumps need 20");
        QCOMPARE(scratch.entries(), 0);
        CW_VERIFY_CONTAINS(
            warningsOf(search(with(scenario, "live.dump_memory=5MB"), context).report),
            "lack their beginning");
    }

    static void anEndlessStreamIsPlannedForAnHourAndASweepOfAMinute() {
        const Scenario scenario =
            beamlets("stream.source=udp stream.duration=auto search.max_dm=auto rsp.subbands=100");
        const Report report = burst::kind().check(scenario, {});
        CW_COMPARE_NEAR(figure(report, "sweep"), 57, 3);
        QCOMPARE(
            figure(report, "threshold"),
            figure(burst::kind().check(with(scenario, "stream.duration=1h"), {}), "threshold"));
        // What the window's scope does with it.
        const burst::Findings blank = burst::unsearched(scenario);
        QCOMPARE(meanPower(*blank.scope->show({.time = 9, .dm = 3}, {}, sarContext()).raw), 0);
    }

    static void packetsNeedAStream() {
        CW_VERIFY_CONTAINS(refusal([] { search(smallSurvey(), writing({"a.pcap"})); }),
                           "set stream.source");
        CW_VERIFY_CONTAINS(refusal([] { burst::kind().packets(smallSurvey(), sarContext()); }),
                           "set it to simulation");
    }
};

CW_TEST_SUITE(StreamRunTest)
#include "stream_run_test.moc"
