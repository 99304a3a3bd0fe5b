#include "core/io/csv.hpp"
#include "core/io/sigmf.hpp"
#include "core/run/catalog.hpp"
#include "core/transponder/kind.hpp"
#include "core/transponder/traffic.hpp"
#include "tests/support/engine_fixtures.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/sar_runs.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"

#include <sys/stat.h>

#include <future>

using namespace cw;
using namespace cw::test;
using transponder::recordingScenario;
namespace fs = std::filesystem;

namespace {

Scenario smallSky(std::string_view assignments = {}) {
    return with(with(Scenario(*transponder::kind().schema),
                     "simulation.duration=2 simulation.format=cu8 traffic.count=5 "
                     "traffic.radius=90km"),
                assignments);
}

RunContext writing(std::vector<fs::path> files) {
    RunContext context = contextFor(backends().back());
    context.datasets = std::move(files);
    return context;
}

RunResult run(const Scenario& scenario, std::vector<fs::path> files = {}) {
    return transponder::kind().run(scenario, writing(std::move(files)));
}

const transponder::Traffic& trafficOf(const RunResult& result) {
    return dynamic_cast<const transponder::TrafficDossier&>(*result.dossier).traffic();
}

QString warningsOf(const RunResult& result) {
    QString all;
    for (const std::string& warning : result.report.warnings) {
        all += QString::fromStdString(warning);
    }
    return all;
}

Scenario pipeAt(const fs::path& file) {
    mkfifo(file.c_str(), 0600);
    return recordingScenario({file});
}

} // namespace

class TransponderKindTest : public QObject {
    Q_OBJECT

private slots:
    static void findsTheSimulatedTraffic() {
        for (const auto& backend : backends()) {
            RunContext watched = contextFor(backend);
            watched.onBulletin = [](const Bulletin& /*news*/) {};
            const RunResult result = transponder::kind().run(smallSky(), watched);
            QCOMPARE(figure(result.report, "false_mode_s"), 0.0);
            QCOMPARE(figure(result.report, "false_aircraft"), 0.0);
            QVERIFY(figure(result.report, "aircraft_found") >= 4);
            QVERIFY(figure(result.report, "mode_s_yield") > 0.8);
            CW_VERIFY_BELOW(figure(result.report, "position_error"), 5);
            QCOMPARE(result.found.rows.size(), trafficOf(result).aircraft.size());
            QVERIFY(trafficOf(result).replies.back().judged.reply.trace);
            QVERIFY(result.rasters.at(0)->peak() > 1000);
        }
        const Report faint = run(smallSky("simulation.snr=-10")).report;
        CW_VERIFY_BELOW(figure(faint, "mode_s_yield"), 0.1);
    }

    static void aRadarPlacesAnAircraftWithoutModeS() {
        const Scenario radar = smallSky(
            "traffic.count=0 aircraft=1 aircraft.1.equipment=mode_ac aircraft.1.squawk=2345 "
            "aircraft.1.range=60km aircraft.1.bearing=200 aircraft.1.speed=0 simulation.channels=3 "
            "simulation.rate=4MHz simulation.duration=1.5 interrogator.enabled=true "
            "interrogator.turn=0.8 interrogator.prf=1000 traffic.stray_mode_ac=500");
        const Scratch folder;
        const RunResult result = run(radar, {folder / "a.sigmf-meta", folder / "a.csv"});
        QCOMPARE(trafficOf(result).aircraft.size(), 1U);
        const transponder::Aircraft& aircraft = trafficOf(result).aircraft.front();
        QCOMPARE(aircraft.squawk, 02345);
        CW_COMPARE_NEAR(aircraft.altitude, 9144, 1);
        CW_COMPARE_NEAR(aircraft.azimuth, 200, 0.2);
        CW_COMPARE_NEAR(std::hypot(aircraft.trail.back().east, aircraft.trail.back().north), 60e3,
                        100);

        // The recording carries its radar along, and the size of blocks changes nothing.
        RunContext tight = writing({folder / "b.csv"});
        tight.memory = 6 << 20;
        transponder::kind().run(openInputs({folder / "a.sigmf-data"}), tight);
        QVERIFY(contentsOf(folder / "a.csv") == contentsOf(folder / "b.csv"));
    }

    static void rawFilesShowTheirRateAndAreRefusedIfMisread() {
        const Scratch folder;
        for (const char* rate : {"2MHz", "2.4MHz", "8MHz"}) {
            const Scenario sky =
                smallSky(std::string("simulation.duration=0.6 simulation.rate=") + rate);
            run(sky, {folder / "a.bin", folder / "a.cs16", folder / "a.txt"});
            for (const char* name : {"a.bin", "a.cs16"}) {
                QCOMPARE(warningsOf(run(recordingScenario({folder / name}), {folder / "b.avr"})),
                         "");
            }
            QVERIFY(contentsOf(folder / "a.txt").size() > 100);
        }
        run(smallSky("simulation.duration=0.1 traffic.count=100"), {folder / "a.cs16"});
        const Scenario words = recordingScenario({folder / "a.cs16"});
        CW_VERIFY_CONTAINS(refusal([&] { run(with(words, "input.rate=2MHz")); }),
                           "with --rate 2.4MHz");
        CW_VERIFY_CONTAINS(refusal([&] { run(with(words, "input.format=cu8")); }),
                           "--rate 2.4MHz --format cs16");
    }

    static void badFilesAreNamed() {
        const Scratch folder;
        const auto holding = [&](const char* name, const std::string& bytes) {
            writeFile(folder / name, bytes);
            return recordingScenario({folder / name});
        };
        CW_VERIFY_CONTAINS(refusal([&] { run(holding("a.bin", "")); }), "a.bin: is empty");
        CW_VERIFY_CONTAINS(refusal([&] { run(recordingScenario({folder / "no.bin"})); }), "no.bin");
        CW_VERIFY_CONTAINS(warningsOf(run(holding("a.bin", "\x80\x80\x80"))),
                           "ends within a sample");
        const RunResult spoiled = run(holding("a.cf32", std::string(80'000, '\xff')));
        CW_VERIFY_CONTAINS(warningsOf(spoiled), "20000 numbers that are NaN");
        QVERIFY(trafficOf(spoiled).replies.empty());

        CW_VERIFY_CONTAINS(
            refusal([&] { run(smallSky("simulation.format=cs16"), {folder / "b.cu8"}); }),
            "set simulation.format");

        writeFile(folder / "a.sigmf-data", std::string(800, '\0'));
        const Scenario elsewhere = holding("a.sigmf-meta", sigmfMetadata(1, 2e6, 978e6, "", {}));
        CW_VERIFY_CONTAINS(refusal([&] { run(elsewhere); }), "misses 1090 MHz");
        CW_VERIFY_CONTAINS(refusal([&] { run(with(elsewhere, "receiver.latitude=3")); }),
                           "give both");
    }

    static void claimsOnlyItsOwnFiles() {
        const Scratch folder;
        const auto adopts = [&](const char* name) {
            return transponder::kind().adopt({folder / name}).has_value();
        };
        writeFile(folder / "a.sigmf-data", std::string(800, '\0'));
        for (const double frequency : {1089.5e6, 1030e6}) {
            writeFile(folder / "a.sigmf-meta", sigmfMetadata(1, 4e6, frequency, "", {}));
            QCOMPARE(adopts("a.sigmf-meta"), frequency > 1080e6);
        }
        writeFile(folder / "a.sigmf-meta",
                  sigmfMetadata(1, 4e6, 1090e6, "", {{}, "kind = \"radar\""}));
        QVERIFY(!adopts("a.sigmf-meta"));
        run(smallSky("simulation.duration=0.1 traffic.count=100"),
            {folder / "a.cu8", folder / "a.h5"});
        run(smallSky("simulation.duration=0.1 traffic.count=0"), {folder / "noise.cu8"});
        QVERIFY(adopts("a.cu8") && !adopts("noise.cu8"));
        QVERIFY(transponder::kind().describe(folder / "a.h5"));
        QVERIFY(openInputs({folder / "a.h5"}) ==
                smallSky("simulation.duration=0.1 traffic.count=100"));
    }

    static void aPipeGivesItsRepliesWhileItIsOpen() {
        const Scratch folder;
        run(smallSky("simulation.duration=0.5"),
            {folder / "a.cu8", folder / "a.txt", folder / "a.csv"});
        const std::string samples = contentsOf(folder / "a.cu8");
        const Scenario live =
            with(pipeAt(folder / "pipe"), "receiver.latitude=52 receiver.longitude=5");
        QVERIFY(transponder::kind().isLive(live));
        QVERIFY(transponder::kind().check(live, {}).warnings.empty());

        const std::stop_source finish;
        std::atomic<double> seconds = 0;
        std::string lines;
        std::atomic<std::size_t> given = 0;
        RunContext context = writing({folder / "b.cu8"});
        context.finish = finish.get_token();
        context.onLines = [&](std::string_view more) { given = (lines += more).size(); };
        context.onBulletin = [&](const Bulletin& news) {
            seconds = figure(news.report, "duration");
        };
        auto running = std::async(std::launch::async, transponder::kind().run, live, context);
        std::ofstream pipe(folder / "pipe", std::ios::binary);
        // In pieces that split a sample.
        pipe << samples.substr(0, 1001) << std::flush << samples.substr(1001) << std::flush;
        const bool cameEarly = QTest::qWaitFor([&] { return seconds == 0.5 && given > 0; }, 60'000);
        finish.request_stop();
        const RunResult result = running.get();
        QVERIFY(cameEarly);
        QCOMPARE(lines, contentsOf(folder / "a.txt"));
        QVERIFY(contentsOf(folder / "b.cu8") == samples);

        result.dossier->writeDatasets(live, writing({folder / "b.csv"}));
        QVERIFY(contentsOf(folder / "a.csv") == contentsOf(folder / "b.csv"));
        CW_VERIFY_CONTAINS(
            refusal([&] { result.dossier->writeDatasets(live, writing({folder / "c.cu8"})); }),
            "not kept");
    }

    static void aSilentPipeCanBeFinishedOrStopped() {
        const Scratch folder;
        const Scenario silent = pipeAt(folder / "pipe");
        for (const Scenario& scenario : {silent, with(silent, "input.rate=2MHz")}) {
            for (const auto token : {&RunContext::stop, &RunContext::finish}) {
                std::stop_source source;
                RunContext context = writing({folder / "a.csv"});
                context.*token = source.get_token();
                context.onBulletin = [&](const Bulletin& /*news*/) { source.request_stop(); };
                QCOMPARE(refusal<Cancelled>([&] { transponder::kind().run(scenario, context); }),
                         token == &RunContext::stop ? "interrupted" : "(accepted)");
                QCOMPARE(fs::remove(folder / "a.csv"), token == &RunContext::finish);
                QCOMPARE(folder.entries(), 1);
            }
        }
    }

    static void aFullDiskLeavesNoFile() {
        const Scratch folder;
        const FileSizeLimit limit(2000);
        const QString failure = refusal<std::runtime_error>(
            [&] { run(smallSky("simulation.duration=1"), {folder / "a.txt", folder / "a.csv"}); });
        CW_VERIFY_CONTAINS(failure, "a.csv: writing failed");
        QCOMPARE(folder.entries(), 0);
    }

    static void narrowsItsBandToThatOfAResampledRecording() {
        CW_REQUIRE_DATA();
        const std::string bytes = contentsOf(dataFolder() / "transponder/modes1.bin");
        constexpr int factor = 4;
        constexpr int reach = 10 * factor;
        std::vector<float> parts(factor * (bytes.size() + 4UL * reach));
        for (int lag = -reach; lag <= reach; ++lag) {
            const auto weight = static_cast<float>(sinc(1.0 * lag / factor) *
                                                   std::pow(std::cos(pi / 2 * lag / reach), 2));
            for (std::size_t i = 0; i < bytes.size(); ++i) {
                parts[2 * (i / 2 * factor + (reach + lag)) + i % 2] +=
                    weight * (static_cast<float>(static_cast<std::uint8_t>(bytes[i])) - 127.5F);
            }
        }
        const Scratch folder;
        writeFile(folder / "a.cf32",
                  std::string(reinterpret_cast<const char*>(parts.data()), 4 * parts.size()));
        const Report report =
            run(with(recordingScenario({folder / "a.cf32"}), "input.rate=8MHz")).report;
        CW_COMPARE_NEAR(figure(report, "bandwidth"), 2.2e6, 0.3e6);
        CW_VERIFY_BELOW(380, figure(report, "mode_s"));
        CW_VERIFY_BELOW(2500, figure(report, "mode_ac"));
    }

    static void decodesARealRecordingUnaided() {
        CW_REQUIRE_DATA();
        const Scratch folder;
        const RunResult result =
            run(openInputs({dataFolder() / "transponder/modes1.bin"}), {folder / "a.csv"});
        QCOMPARE(warningsOf(result), "");
        QVERIFY(figure(result.report, "mode_s") > 344);
        QCOMPARE(result.plots.back().title, "Pulses of the strongest reply");
        QCOMPARE(trafficOf(result).aircraft.size(), 1U);
        QCOMPARE(trafficOf(result).aircraft.front().callsign, "AMC421");
        CW_VERIFY_CONTAINS(QString::fromStdString(contentsOf(folder / "a.csv")), ",37.10156");
    }
};

CW_TEST_SUITE(TransponderKindTest)
#include "transponder_kind_test.moc"
