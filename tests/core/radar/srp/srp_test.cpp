#include "core/io/hdf5.hpp"
#include "core/radar/files/recording.hpp"
#include "core/radar/model/study.hpp"
#include "core/radar/srp/mending.hpp"
#include "core/radar/srp/protocol.hpp"
#include "core/run/catalog.hpp"
#include "core/run/dossier.hpp"
#include "core/stream/transport/recorder.hpp"
#include "tests/support/radar_runs.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"

#include <fmt/format.h>

using namespace cw;
using namespace cw::test;
using stream::Verdict;

namespace {

using Bytes = std::vector<std::byte>;

/// Two bursts on three beams. A pulse's 181 samples take packets of 50, 50, 50 and 31.
Scenario scene(const std::string& assignments = {}) {
    return smallRadar(fmt::format("{}radar.frames=6 radar.prf=5000,6000 srp.samples=50 {}",
                                  threeTargets, assignments));
}

RunResult run(const Scenario& scenario, const std::vector<std::filesystem::path>& files = {}) {
    RunContext context = contextFor(backends().back());
    context.datasets = files;
    return radar::kind().run(scenario, context);
}

/// Infinite if they differ in length.
double difference(const RunResult& a, const RunResult& b) {
    if (a.found.rows.size() != b.found.rows.size() || a.found.rows.empty()) {
        return HUGE_VAL;
    }
    double most = 0;
    for (std::size_t row = 0; row < a.found.rows.size(); ++row) {
        for (std::size_t column = 0; column < a.found.columns.size(); ++column) {
            most = std::max(most, std::abs(a.found.rows[row][column] - b.found.rows[row][column]));
        }
    }
    return most;
}

std::vector<Bytes> packetsOf(const Scenario& scenario) {
    const auto source = radar::kind().packets(scenario, contextFor(backends().front())).at(0);
    std::vector<Bytes> all;
    for (auto batch = source->receive(); !batch.empty(); batch = source->receive()) {
        for (const stream::Packet& packet : batch) {
            all.emplace_back(packet.bytes.begin(), packet.bytes.end());
        }
    }
    return all;
}

RunResult runCapture(const std::vector<Bytes>& packets, const std::filesystem::path& output = {}) {
    const Scratch folder;
    stream::Recorder capture(folder / "a.pcap", true);
    stream::Clock::time_point time;
    for (const Bytes& bytes : packets) {
        capture.add(std::array{stream::Packet{bytes, time += std::chrono::microseconds(20)}}, 1);
    }
    capture.commit();
    return run(scene("stream.source=files stream.files=" + (folder / "a.pcap").string()),
               output.empty() ? std::vector<std::filesystem::path>() : std::vector{output});
}

Bytes handMade(const char* header, std::size_t samples) {
    const QByteArray bytes =
        QByteArray::fromHex(header) + QByteArray(8 * static_cast<qsizetype>(samples), 0);
    const auto all = std::as_bytes(std::span(bytes.data(), static_cast<std::size_t>(bytes.size())));
    return {all.begin(), all.end()};
}

std::vector<double> valuesOf(const std::filesystem::path& file, const std::string& name) {
    const hdf5::Dataset dataset = hdf5::File::open(file).dataset(name);
    std::vector<double> values(dataset.shape().front());
    dataset.read(dataset.whole(), values);
    return values;
}

} // namespace

class SrpTest : public QObject {
    Q_OBJECT

private slots:
    static void placesAHandMadePacket() {
        const radar::Srp srp(scene(), radar::Study(scene()).sensor());
        // Stream 2 at 6 MS/s. Frame 1, its second burst, pulse 3 and sample 100 come at 11733.3 +
        // 6400 + 500 + 16.7 µs, which is tick 1865000 of 100 MHz.
        const char* const header = "0200 808d5b00 28751c0000000000 00e1f50500000000";
        const stream::Place place = srp.locate(handMade(header, 50));
        QCOMPARE(place.verdict, Verdict::data);
        QCOMPARE(place.lane, 2);
        QCOMPARE(place.index, ((2 + 1) * 32 + 3) * 4 + 2);
        QCOMPARE(srp.lengthOf(handMade(header, 0)), 422U);

        const auto verdictOf = [&](const char* hex, std::size_t samples = 50) {
            return srp.locate(handMade(hex, samples)).verdict;
        };
        QCOMPARE(verdictOf(header, 49), Verdict::tooShort);
        QCOMPARE(verdictOf(header, 51), Verdict::oversized);
        QCOMPARE(verdictOf("0200", 0), Verdict::tooShort);
        QCOMPARE(verdictOf("0300 808d5b00 28751c0000000000 00e1f50500000000"), Verdict::foreign);
        QCOMPARE(verdictOf("0200 408d5b00 28751c0000000000 00e1f50500000000"), Verdict::foreign);
        // A sample late, and at the end of time.
        QCOMPARE(verdictOf("0200 808d5b00 39751c0000000000 00e1f50500000000"), Verdict::foreign);
        QCOMPARE(verdictOf("0200 808d5b00 ffffffffffffffff 0100000000000000"), Verdict::foreign);
        QCOMPARE(verdictOf("0200 808d5b00 28751c0000000000 0000000000000000"), Verdict::damaged);
        QCOMPARE(verdictOf("0200 808d5b00 28751c0000000000 00e1f50500000000 000000000000c07f", 49),
                 Verdict::damaged);
    }

    static void keepsItsPlacesForYearsAndWhereWindowsOverlap() {
        const Scenario scenario =
            scene("radar.far_range=auto radar.prf=5000,20000 srp.epoch=1.8e9 srp.samples=100");
        const radar::Srp srp(scenario, radar::Study(scenario).sensor());
        Bytes room(srp.layout().lanes[0].packetBytes);
        for (const std::size_t frame : {0UL, 4'000'000'000UL}) {
            auto index = static_cast<std::int64_t>(frame * 2 * 32 * srp.parts());
            for (std::size_t i = 0; i < 64 * srp.parts(); ++i, ++index) {
                const radar::PacketPlace place{i / srp.parts() / 32, i / srp.parts() % 32,
                                               i % srp.parts()};
                const std::vector<Complex> samples(srp.samplesIn(place.part));
                QCOMPARE(srp.locate(srp.write(frame, 0, place, samples, room)).index, index);
            }
        }
    }

    static void predictsTonesAcrossGaps() {
        const auto truth = [](std::size_t pulse, std::size_t sample) {
            const auto p = static_cast<double>(pulse);
            const auto s = static_cast<double>(sample);
            return Complex(std::polar(300.0, 0.02 * p + s * s) + std::polar(20.0, -1.9 * p + s));
        };
        radar::Strip strip{64, 300, {0, 20, 21, 23, 63}};
        strip.read = [&](std::size_t pulse, std::span<Complex> samples) {
            for (std::size_t i = 0; i < samples.size(); ++i) {
                samples[i] = truth(pulse, i);
            }
        };
        const std::vector<float> window(64, 1);
        const auto mended = radar::mend(strip, window).value_or(std::vector<Complex>());
        QCOMPARE(mended.size(), 1500U);
        for (std::size_t i = 0; i < mended.size(); ++i) {
            CW_VERIFY_BELOW(std::abs(mended[i] - truth(strip.lost[i / 300], i % 300)), 0.1);
        }
        strip.lost.resize(9);
        std::iota(strip.lost.begin(), strip.lost.end(), 30);
        QVERIFY(!radar::mend(strip, window));
    }

    static void givesTheDetectionsOfTheDirectRun() {
        for (const auto& backend : backends()) {
            const auto on = [&](const char* assignments) {
                return radar::kind().run(scene(assignments), contextFor(backend));
            };
            const RunResult direct = on("");
            // The packets are always simulated on the processor.
            const double rounding = backend->sharesHostMemory() ? 1e-9 : 0.05;
            CW_VERIFY_BELOW(difference(on("stream.source=simulation"), direct), rounding);
            CW_VERIFY_BELOW(difference(on("stream.source=simulation stream.reorder=0.2"), direct),
                            rounding);
            CW_VERIFY_BELOW(difference(on("stream.source=simulation srp.format=cs16"), direct),
                            0.3);
        }
    }

    static void receivesOverLoopbackAndExportsWhatItFound() {
        // Few enough for any socket's buffer, however late the receiver is woken.
        const Scenario scenario =
            smallRadar("stream.source=loopback radar.pulses=16 radar.frames=3 antenna.beams=1 "
                       "radar.frame_period=50ms target.1.range=11km target.1.snr=30");
        QVERIFY(radar::kind().isLive(scenario));
        const RunResult live = run(scenario);
        CW_VERIFY_BELOW(difference(live, run(with(scenario, "stream.source=none"))), 0.05);
        QVERIFY(!live.reel);

        const Scratch folder;
        RunContext context = contextFor(backends().front());
        context.datasets = {folder / "a.h5"};
        live.dossier->writeDatasets(scenario, context);
        QCOMPARE(valuesOf(folder / "a.h5", "/reports/range_m"), columnOf(live.found, "range_m"));
        context.datasets = {folder / "a.npy"};
        CW_VERIFY_CONTAINS(refusal([&] { live.dossier->writeDatasets(scenario, context); }),
                           "only its reports");
    }

    static void lossLeavesTheFalseAlarmsAndTheTargets() {
        for (const char* clutter : {"", "clutter.ground=true clutter.ground_backscatter=-25 "}) {
            const Scenario scenario =
                smallRadar(std::string(clutter) +
                           "radar.pulses=64 radar.frames=300 radar.frame_period=15ms cfar.pfa=1e-4 "
                           "target.1.range=11km target.1.velocity=90 target.1.snr=55 "
                           "target.2.range=12.5km target.2.velocity=-150 target.2.snr=21 "
                           "processing.doppler_window=blackman");
            const Report whole = run(scenario).report;
            const Report lossy = run(with(scenario, "stream.source=simulation stream.loss=0.01 "
                                                    "stream.reorder=0.05 srp.samples=100"))
                                     .report;
            CW_VERIFY_BELOW(300, figure(lossy, "mended"));
            QCOMPARE(figure(lossy, "skipped_frames"), 0);
            CW_VERIFY_BELOW(0.99, figure(lossy, "detection_probability"));
            for (const char* key : {"false_alarms", "false_reports"}) {
                CW_COMPARE_NEAR(figure(lossy, key), figure(whole, key), 0.15 * figure(whole, key));
            }
        }
    }

    static void skipsForeignPacketsAndSpoiltFrames() {
        std::vector<Bytes> packets = packetsOf(scene());
        const std::ptrdiff_t inFrame = std::ssize(packets) / 6;
        // Most of a burst of frame 3 goes, and one packet of frame 5: channel 1, pulse 2, part 1.
        packets[4 * inFrame + 28].resize(30);
        packets.erase(packets.begin() + 2 * inFrame, packets.begin() + 2 * inFrame + 300);
        const Bytes repeated = packets[90];
        packets.insert(packets.begin() + 100, {Bytes(422, std::byte{7}), repeated});

        const Scratch folder;
        const RunResult result = runCapture(packets, folder / "a.h5");
        QCOMPARE(figure(result.report, "skipped"), 3);
        QCOMPARE(figure(result.report, "lost"), 301);
        QCOMPARE(figure(result.report, "mended"), 1);
        QCOMPARE(figure(result.report, "skipped_frames"), 1);
        QVERIFY(result.report.targets.empty());
        const std::vector<double> frames = columnOf(result.found, "frame");
        QCOMPARE(frames, (std::vector<double>{1, 1, 1, 2, 2, 2, 4, 4, 4, 5, 5, 5, 6, 6, 6}));

        const auto file = folder / "a.h5";
        QCOMPARE(valuesOf(file, "/reports/frame"), frames);
        CW_COMPARE_NEAR(valuesOf(file, "/maps/0/time").at(2), 3 * 11733.33e-6 + 3.1e-3, 1e-7);
        QCOMPARE(valuesOf(file, "/lost/pulse"), std::vector{3 * 64 + 2.0});
        QCOMPARE(valuesOf(file, "/lost/channel"), std::vector{1.0});
        QCOMPARE(valuesOf(file, "/lost/sample"), std::vector{50.0});
        QVERIFY(!hdf5::File::open(file).has("/recording/samples"));
    }

    static void refusesAStreamWithoutOneSoundFrame() {
        std::vector<Bytes> packets = packetsOf(scene());
        std::erase_if(packets, [](const Bytes& packet) { return packet[0] == std::byte{2}; });
        CW_VERIFY_CONTAINS(refusal([&] { runCapture(packets); }), "none of the 6 frames");
        CW_VERIFY_CONTAINS(refusal([] { runCapture(packetsOf(scene("radar.sample_rate=7MHz"))); }),
                           "sample rate");
    }

    static void recordsWhatOpensAgain() {
        const Scratch folder;
        const RunResult first = run(scene("stream.source=simulation"),
                                    {folder / "a.packets", folder / "a.h5", folder / "a.sigmf-meta",
                                     folder / "a.npy", folder / "a.csv"});
        const std::string capture =
            "stream.source=files stream.files=" + (folder / "a.packets").string();
        CW_VERIFY_BELOW(difference(run(scene(capture)), first), 1e-9);
        for (const char* name : {"a.h5", "a.sigmf-meta"}) {
            const Scenario recording = radar::recordingScenario({folder / name});
            QVERIFY(!radar::kind().isLive(recording));
            const RunResult direct = run(recording);
            CW_VERIFY_BELOW(difference(direct, first), 0.05);
            CW_VERIFY_BELOW(difference(run(with(recording, "stream.source=simulation")), direct),
                            1e-9);
        }
        const std::string array = contentsOf(folder / "a.npy");
        QVERIFY(array.find("'shape': (384, 3, 181)") < 128);
        QCOMPARE(array.size(), 128U + 384 * 3 * 181 * 8);
        QCOMPARE(std::ranges::count(contentsOf(folder / "a.csv"), '\n'),
                 std::ssize(first.found.rows) + 1);
        CW_VERIFY_CONTAINS(refusal([&] { run(scene(), {folder / "b.pcap"}); }), "no packets");
    }

    static void finishesAnEndlessStreamAndKeepsItsLatest() {
        const Scratch folder;
        std::stop_source finish;
        RunContext context = contextFor(backends().front());
        context.finish = finish.get_token();
        context.datasets = {folder / "a.csv"};
        int frames = 0;
        context.onProgress = [&](double share) {
            frames = static_cast<int>(std::lround(share * 1e7));
            if (frames >= 50) {
                finish.request_stop();
            }
        };
        std::size_t told = 0;
        context.onBulletin = [&](const Bulletin& bulletin) {
            told = bulletin.found.columns.size();
        };
        const RunResult result = radar::kind().run(
            smallRadar("stream.source=simulation radar.frames=10000000 cfar.pfa=0.01"), context);
        CW_COMPARE_NEAR(figure(result.report, "processed_frames"), 51, 1);
        QCOMPARE(told, result.found.columns.size());
        QCOMPARE(std::ranges::count(contentsOf(folder / "a.csv"), '\n'),
                 std::lround(figure(result.report, "detections")) + 1);
    }

    static void theExampleKeepsItsAircraft() {
        const RunResult result = run(
            with(openInputs({"example:radar-stream"}), "stream.source=simulation radar.frames=30"));
        CW_VERIFY_BELOW(20, figure(result.report, "mended"));
        CW_VERIFY_BELOW(0.98, figure(result.report, "detection_probability"));
        CW_VERIFY_BELOW(figure(result.report, "false_reports"), 10);
    }
};

CW_TEST_SUITE(SrpTest)
#include "srp_test.moc"
