#include "core/burst/fields/offered.hpp"
#include "core/burst/files/recording.hpp"
#include "core/burst/kind.hpp"
#include "core/burst/model/channel_noise.hpp"
#include "core/burst/rsp/packet_voltages.hpp"
#include "core/stream/transport/recorder.hpp"
#include "tests/core/burst/rsp/packets.hpp"
#include "tests/support/radar_runs.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"

#include <map>

using namespace cw;
using namespace cw::test;
namespace rsp = burst::rsp;

namespace {

Scenario adopted(const std::vector<std::filesystem::path>& files, std::string_view assignments) {
    return with(burst::kind().adopt(files).value_or(burstScenario("")), assignments);
}

std::string record(const std::filesystem::path& file, const std::vector<std::string>& packets) {
    stream::Recorder recorder(file, true);
    for (const std::string& packet : packets) {
        recorder.add(std::array{stream::Packet{std::as_bytes(std::span(packet)), {}}}, 4346);
    }
    recorder.commit();
    return file.string();
}

std::vector<float> valuesOf(const burst::Source& source) {
    std::vector<float> values(source.info().samples * source.info().band.channels());
    readFloats(source, 0, values);
    return values;
}

} // namespace

class PacketRecordingsTest : public QObject {
    Q_OBJECT

private slots:
    static void voltagesAreThePacketsWhateverTheirOrder_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<bool>("isLofar");
        QTest::addColumn<int>("bits");
        QTest::newRow("raw") << "a.packets" << false << 8;
        QTest::newRow("pcap") << "a.pcap" << false << 4;
        QTest::newRow("lofar") << "a.packets" << true << 16;
    }

    static void voltagesAreThePacketsWhateverTheirOrder() {
        QFETCH(const QString, name);
        QFETCH(const bool, isLofar);
        QFETCH(const int, bits);
        const std::array<Sender, 2> senders{{{0, 3, 16, bits, isLofar}, {1, 3, 16, bits, isLofar}}};
        const Wave field = anyValues(bits);
        std::vector<std::string> packets;
        for (const std::int64_t index : {0, 1, 2, 5, 4, 6, 6, 7, 2, 8, 9}) {
            packets.push_back(senders[0].packet(someSample - 37 + 16 * index, field));
            packets.push_back(senders[1].packet(someSample - 30 + 16 * index, field));
        }
        const Scratch scratch;
        const std::string file = record(scratch / name.toStdString(), packets);
        const rsp::PacketIndex index = rsp::indexPackets({file}, rsp::Reach::whole);
        const auto voltages = packetVoltages(
            {file}, index, chooseBeamlets(adopted({file}, "rsp.subbands=100 rsp.zone=1"), &index));
        QCOMPARE(voltages->info().samples, 167);
        QCOMPARE(voltages->shareHeld(5, 40, 72), 0.5);

        constexpr std::ptrdiff_t count = 160;
        std::vector<Complex> values(10 * count, 99);
        voltages->read({3, count, 1, 10, values.data(), count});
        for (int at = 0; at < std::ssize(values); ++at) {
            const int beamlet = 4 - at / static_cast<int>(2 * count);
            const std::int64_t t = 3 + at % count;
            const std::int64_t own = t - (beamlet < 3 ? 0 : 7);
            const Voltage expected = own < 0 || own >= 160 || own / 16 == 3
                                         ? 0
                                         : field(beamlet / 3, beamlet % 3, someSample - 37 + t,
                                                 static_cast<int>(at / count % 2));
            QCOMPARE(Voltage(values[at]), expected);
        }
    }

    static void lostPacketsDoNotLowerThePower() {
        const Wave steady = [](int /*lane*/, int /*beamlet*/, std::int64_t /*sample*/,
                               int /*polarization*/) { return Voltage(3, 4); };
        std::string bytes;
        for (std::int64_t index = 0; index < 800; ++index) {
            for (const int lane : {0, 1}) {
                const bool isOut = (index >= 200 && index < 300) || (lane == 1 && index / 100 == 5);
                if (index % 9 != 4 && !isOut) {
                    bytes += Sender{lane, 1}.packet(someSample + 8 * index, steady);
                }
            }
        }
        const Scratch scratch;
        const auto source =
            burst::openRecording(adopted({saved(scratch / "a", bytes)},
                                         "rsp.subbands=300 voltage.channels=1 voltage.average=80"));
        CW_VERIFY_CONTAINS(QString::fromStdString(source->info().warnings.at(0)),
                           "packets are missing");
        const std::vector<float> values = valuesOf(*source);
        for (const std::size_t spectrum : {1, 2, 3, 10, 19, 31, 49, 61, 78}) {
            CW_COMPARE_NEAR(values[2 * spectrum], 50, 1e-4);
            CW_COMPARE_NEAR(values[2 * spectrum + 1], 50, 1e-4);
        }
        QCOMPARE(values[50], 0);
        QVERIFY(std::isnan(values[110]));
        CW_COMPARE_NEAR(values[111], 50, 1e-4);
    }

    static void aDumpOfTwoBeamsIsDedispersedCoherently() {
        const Scenario sky = burstScenario("stream.source=simulation rsp.lanes=2 rsp.beamlets=8 "
                                           "rsp.subbands=2*350..357 stream.loss=0.02 "
                                           "stream.duration=2s voltage.channels=1 burst.1.dm=20 "
                                           "burst.1.width=4ms burst.1.time=0.6 "
                                           "burst.1.snr=15");
        const Scratch scratch;
        RunContext context = contextFor(backends().front());
        context.datasets = {scratch / "dump.packets"};
        const burst::PacketSetup setup(sky);
        stream::Intake intake(
            sky, burst::fields().stream, setup.protocol(), [&] { return setup.simulate(); },
            context);
        while (intake.next()) {
        }
        Report report;
        intake.close(report);

        const RunResult result = burst::kind().run(
            adopted(context.datasets,
                    "rsp.subbands=2*350..357 voltage.channels=1 voltage.average=256 "
                    "voltage.dm=20 search.min_dm=18 search.max_dm=22"),
            contextFor(backends().front()));
        QCOMPARE(result.found.rows.size(), 1);
        // The sweep through a beamlet took 97 ms, where a boxcar now takes 5.
        CW_COMPARE_NEAR(columnOf(result.found, "snr")[0], 15 * std::sqrt(97.0 / 6), 12);
        CW_COMPARE_NEAR(columnOf(result.found, "width_s")[0], 5e-3, 2e-3);
        CW_COMPARE_NEAR(columnOf(result.found, "dm")[0], 20, 0.05);
        CW_COMPARE_NEAR(columnOf(result.found, "time_s")[0], 0.6 + 2.62e-3, 1e-3);
    }

    static void badFilesAreNamed() {
        const Scratch scratch;
        const auto packets = [](const Sender& sender, std::int64_t first) {
            return sender.packet(first, anyValues(4)) + sender.packet(first + 8, anyValues(4));
        };
        const std::string good = saved(scratch / "good", packets({}, someSample));
        const auto refused = [&](const std::string& bytes) {
            const Scenario scenario =
                with(burst::recordingScenario({good, saved(scratch / "bad", bytes)}),
                     "rsp.subbands=300");
            return refusal([&] { burst::openRecording(scenario); });
        };
        CW_VERIFY_CONTAINS(refused(packets({.bits = 4}, someSample)), "bad: does not go with");
        CW_VERIFY_CONTAINS(refused(packets({}, someSample + 100'000'000)), "less than a hundredth");
        CW_VERIFY_CONTAINS(refused(std::string(500, '\0')), "bad: holds no packets");
        CW_VERIFY_CONTAINS(refused(Sender().header(0xffffffff, 0) + std::string(128, 'x')),
                           "clock is not set");
        CW_VERIFY_CONTAINS(refusal([&] { burst::openRecording(adopted({good}, "")); }),
                           "rsp.subbands: is missing");

        const std::string cut = saved(
            scratch / "cut", packets({}, someSample) + packets({}, someSample + 16).substr(0, 99));
        const auto source = burst::openRecording(adopted({cut}, "rsp.subbands=300"));
        CW_VERIFY_CONTAINS(QString::fromStdString(source->info().warnings.at(0)), "cut off");

        // Nothing else passes for packets, however regular it is.
        for (const char filler : {'\0', '\1', 'a', '\x80'}) {
            QVERIFY(!rsp::isPacketFile(saved(scratch / "other", std::string(200'000, filler))));
        }
    }

    static void onlySectionsThatApplyAreOffered() {
        const auto offered = [](const Scenario& scenario) {
            std::string keys;
            for (const Section& section : scenario.schema().sections) {
                const bool varies =
                    section.key == "telescope" || section.key == "input" || section.key == "rsp";
                keys += varies && burst::isOffered(section, scenario) ? section.key + " " : "";
            }
            return keys;
        };
        const Scratch scratch;
        const std::string file =
            saved(scratch / "a", Sender().packet(someSample, anyValues(8)) +
                                     Sender().packet(someSample + 8, anyValues(8)));
        QCOMPARE(offered(burstScenario("")), "telescope input ");
        QCOMPARE(offered(burstScenario("stream.source=udp")), "rsp ");
        QCOMPARE(offered(adopted({file}, "")), "input rsp ");
    }

    static void theLofarCapturesOpenAsRecordings() {
        CW_REQUIRE_DATA();
        const std::vector files{dataFolder() / "stream/udp_16130.raw",
                                dataFolder() / "stream/udp_16132.raw"};
        const Description description = burst::kind().describe(files[1]).value_or(Description());
        const std::map<std::string, std::string> lines(description.begin(), description.end());
        QCOMPARE(lines.at("Telescope"), "LOFAR, station 214");
        QCOMPARE(lines.at("Lane 2"),
                 "122 beamlets x 16 blocks, 256 packets, from sample 323528554687510");

        const Scenario scenario = adopted(files, "rsp.subbands=12..499 rsp.zone=2");
        const auto whole = burst::openRecording(
            adopted({files[0]}, "rsp.subbands=12 rsp.zone=2 voltage.channels=1 voltage.average=1"));
        const std::vector<float> powers = valuesOf(*whole);
        QCOMPARE(std::accumulate(powers.begin(), powers.end(), 0.0), 217040121);
        const std::vector<float> spectra = valuesOf(*burst::openRecording(scenario));
        QCOMPARE(std::ranges::count_if(spectra, [](float value) { return std::isnan(value); }), 0);
        QCOMPARE(burst::kind().run(scenario, contextFor(backends().front())).found.rows.size(), 0);
    }
};

CW_TEST_SUITE(PacketRecordingsTest)
#include "packet_recordings_test.moc"
