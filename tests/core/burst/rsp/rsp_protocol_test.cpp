#include "core/burst/rsp/header.hpp"
#include "tests/core/burst/rsp/packets.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::test;
using burst::PacketSetup;
using stream::Verdict;

namespace {

stream::Place locate(const PacketSetup& setup, const std::string& packet) {
    return setup.protocol()->locate(std::as_bytes(std::span(packet)));
}

Scenario planned(const std::filesystem::path& parset, std::string_view assignments = {}) {
    Scenario scenario =
        with(burstScenario("stream.source=simulation voltage.channels=1"), assignments);
    scenario.set(burst::fields().rsp.parset, parset.string());
    return scenario;
}

/// Two beams at once, in unequal lanes, and a third after them.
constexpr std::string_view plan = "Observation.nrBeams=3\n"
                                  "Output.hd_bitMode=8\n"
                                  "Output.hd_lane0=6\n"
                                  "Output.hd_lane1=3\n"
                                  "Output.hd_nblocklane0=8\n"
                                  "Output.hd_nblocklane1=32\n"
                                  "Beam[0].target=\"LOW #1\"\n"
                                  "Beam[0].startTime=2023-11-14T22:00:00Z\n"
                                  "Beam[0].duration=600\n"
                                  "Beam[0].subbandList=[200..202]\n"
                                  "Beam[0].lane0=[200..202]\n"
                                  "Beam[0].lane0_ind=0\n"
                                  "Beam[1].startTime=2023-11-14T22:00:00Z\n"
                                  "Beam[1].duration=600\n"
                                  "Beam[1].subbandList=[202..204,300]\n"
                                  "Beam[1].lane0=[202..204]\n"
                                  "Beam[1].lane0_ind=3\n"
                                  "Beam[1].lane1=[300]\n"
                                  "Beam[1].lane1_ind=0\n"
                                  "Beam[2].target=LATER\n"
                                  "Beam[2].startTime=2023-11-14T22:10:00Z\n"
                                  "Beam[2].duration=600\n"
                                  "Beam[2].subbandList=[400,401]\n"
                                  "Beam[2].lane1=[400,401]\n"
                                  "Beam[2].lane1_ind=1\n";

std::string edited(const char* from, const char* to) {
    return QString::fromUtf8(plan).replace(from, to).toStdString();
}

std::vector<double> subbandsOf(const Scenario& scenario) {
    std::vector<double> subbands = PacketSetup(scenario).info().band.frequencies;
    for (double& frequency : subbands) {
        frequency /= beamletRate;
    }
    return subbands;
}

} // namespace

class RspProtocolTest : public QObject {
    Q_OBJECT

private slots:
    static void theDefaultIsNenufarAtItsFullRate() {
        const PacketSetup setup(burstScenario("stream.source=simulation"));
        const stream::Layout& layout = setup.protocol()->layout();
        QCOMPARE(layout.lanes.size(), 4);
        QCOMPARE(layout.lanes[3].packetBytes, 6160);
        CW_COMPARE_NEAR(4 * 6144 * 8 * layout.lanes[3].packetsPerBlock / layout.blockSeconds, 9.6e9,
                        1);
        QCOMPARE(setup.info().band.sampleTime, 5.24288e-3);
        QCOMPARE(setup.info().band.channels(), 3072);
    }

    static void packetsCountOnAcrossSecondsAtBothClocks() {
        for (const std::int64_t clock : {200'000'000, 160'000'000}) {
            const PacketSetup setup(
                burstScenario("stream.source=simulation rsp.beamlets=4 rsp.bits=8 rsp.clock=" +
                              std::to_string(clock)));
            const Sender sender{.lane = 2, .clock = clock};
            for (int second = 0; second < 4; ++second) {
                const std::int64_t edge = (someSecond + second) * clock / 1024;
                for (std::int64_t sample = edge - 9; sample < edge + 9; ++sample) {
                    const std::string packet = sender.packet(sample, anyValues(8));
                    const stream::Place place = locate(setup, packet);
                    QCOMPARE(place.verdict, Verdict::data);
                    QCOMPARE(place.lane, 2);
                    QCOMPARE(place.index, sample / 8);

                    burst::rsp::Header header =
                        burst::rsp::readHeader(std::as_bytes(std::span(packet)))
                            .value_or(burst::rsp::Header());
                    header.setSample(sample);
                    std::string written(16, ' ');
                    writeHeader(header, std::as_writable_bytes(std::span(written)));
                    QCOMPARE(written, packet.substr(0, 16));
                }
            }
        }
    }

    static void everyOtherPacketGetsItsVerdict() {
        const PacketSetup setup(burstScenario(
            "stream.source=simulation rsp.beamlets=300 rsp.bits=8 rsp.lanes=2 rsp.station_id=7"));
        const auto verdict = [&](const Sender& sender) {
            return locate(setup, sender.packet(someSample, anyValues(4))).verdict;
        };
        const Sender right{.beamlets = 300};
        QCOMPARE(verdict(right), Verdict::data);
        QCOMPARE(verdict({.lane = 2, .beamlets = 300}), Verdict::foreign);
        QCOMPARE(verdict({.beamlets = 44}), Verdict::foreign);
        QCOMPARE(verdict({.beamlets = 300, .blocks = 16, .bits = 4}), Verdict::foreign);
        QCOMPARE(verdict({.beamlets = 300, .clock = 160'000'000}), Verdict::foreign);
        QCOMPARE(verdict({.beamlets = 300, .station = 8}), Verdict::foreign);

        std::string packet = right.packet(someSample, anyValues(8));
        const std::string payload = packet.substr(16);
        QCOMPARE(locate(setup, "").verdict, Verdict::tooShort);
        QCOMPARE(locate(setup, packet.substr(0, 100)).verdict, Verdict::tooShort);
        QCOMPARE(locate(setup, packet + "x").verdict, Verdict::oversized);
        QCOMPARE(locate(setup, right.header(0xffffffff, 0) + payload).verdict, Verdict::damaged);
        QCOMPARE(locate(setup, right.header(someSecond, 300000) + payload).verdict,
                 Verdict::damaged);
        packet[1] = '\xc0';
        QCOMPARE(locate(setup, packet).verdict, Verdict::damaged);
    }

    static void aStationsFrequenciesHaveToBeGiven() {
        const auto refused = [](const char* assignments) {
            return refusal(
                [&] { PacketSetup(with(burstScenario("stream.source=udp"), assignments)); });
        };
        CW_VERIFY_CONTAINS(refused(""), "rsp.subbands: is missing");
        CW_VERIFY_CONTAINS(refused("rsp.station=lofar rsp.subbands=12"), "rsp.zone: is missing");
        CW_VERIFY_CONTAINS(refused("rsp.subbands=230..421"),
                           "lane 1 holds the beamlets 192 to 383");
        CW_VERIFY_CONTAINS(refused("rsp.subbands=230"), "leads past 511");
        CW_VERIFY_CONTAINS(refused("rsp.subbands=500..512"), "out of range");
        CW_VERIFY_CONTAINS(refused("rsp.subbands=999999999999*1..9"), "too long");
        CW_VERIFY_CONTAINS(refused("rsp.subbands=4*230..421 voltage.dm=3"), "voltage.dm");
        CW_VERIFY_CONTAINS(refused("rsp.subbands=4*230..421 voltage.channels=12"), "power of two");
        CW_VERIFY_CONTAINS(refused("rsp.subbands=4*230..421 voltage.average=99999"),
                           "voltage.average");

        // 110 to 190 MHz, and 170 to 230 MHz at the slower clock.
        const Scenario lofar = burstScenario(
            "stream.source=udp rsp.station=lofar rsp.subbands=12 rsp.zone=2 voltage.channels=1");
        QCOMPARE(PacketSetup(lofar).info().band.frequencies.back(), 102343750);
        QCOMPARE(PacketSetup(lofar).info().band.frequencies.front(), 197460937.5);
        QCOMPARE(
            PacketSetup(with(lofar, "rsp.zone=3 rsp.clock=160MHz")).info().band.frequencies.back(),
            161875000);
    }

    static void beamsAreChosenAndJoined() {
        const Scratch scratch;
        const std::string file = saved(scratch / "a.parset", std::string(plan));
        using List = std::vector<double>;
        QCOMPARE(subbandsOf(planned(file)), (List{202, 201, 200}));
        QCOMPARE(subbandsOf(planned(file, "rsp.beam=2")), (List{401, 400}));
        QCOMPARE(subbandsOf(planned(file, "rsp.beam=all")), (List{300, 204, 203, 202, 201, 200}));
        CW_VERIFY_CONTAINS(refusal([&] { subbandsOf(planned(file, "rsp.beam=0,2")); }),
                           "follow each other in time");
        CW_VERIFY_CONTAINS(refusal([&] { subbandsOf(planned(file, "rsp.beam=3")); }),
                           "from 0 to 2");

        const PacketSetup first(planned(file));
        QCOMPARE(first.info().observation.target, "LOW #1");
        QCOMPARE(first.protocol()->layout().lanes.size(), 1);
        const Sender other{.lane = 1, .beamlets = 3, .blocks = 32};
        const std::string packet = other.packet(someSample, anyValues(8));
        QCOMPARE(locate(first, packet).verdict, Verdict::marker);

        // Those packets are of 22:13:20.
        const std::string recorded = saved(scratch / "a.raw", packet);
        QCOMPARE(PacketSetup(streamOf({recorded}, "rsp.parset=" + file)).info().observation.target,
                 "LATER");
    }

    static void aParsetIsReadAsPeopleSaveIt() {
        const Scratch scratch;
        const auto read = [&](const std::string& text) {
            return subbandsOf(planned(saved(scratch / "a.parset", text), "rsp.beam=all"));
        };
        const std::vector<double> clean = read(std::string(plan));
        for (const std::string& text :
             {"\xEF\xBB\xBF" + edited("\n", "\r\n"), edited("\n", "\r"), edited("=", " = "),
              edited("\n", "  # note\n\n\t"), edited("..", " .. "), edited("Beam[", "beam ["),
              std::string(plan) + std::string(plan)}) {
            QCOMPARE(read(text), clean);
        }
        const auto refused = [&](const std::string& text) { return refusal([&] { read(text); }); };
        CW_VERIFY_CONTAINS(refused(edited("lane1_ind=1", "lane1_ind=1\nOutput.hd_lane1=4")),
                           "a.parset:4: Output.hd_lane1: line 26 gives it another value");
        CW_VERIFY_CONTAINS(refused(edited("lane0_ind=3", "lane0_ind=4")), "reaches past the 6");
        CW_VERIFY_CONTAINS(refused(edited("Beam[1].lane1=[300]", "")), "not the 3");
        CW_VERIFY_CONTAINS(refused(edited("[202..204]", "[202..\n204]")), "closing bracket");
        CW_VERIFY_CONTAINS(refused(std::string(plan.substr(0, plan.find("Beam[2]")))),
                           "has no Beam[2]");
    }

    static void nenufarsOwnParsets() {
        CW_REQUIRE_DATA();
        const auto check = [](const char* name, const char* beam, double lowest, double highest,
                              const std::vector<std::size_t>& packetBytes) {
            const Scenario scenario =
                planned(dataFolder() / "stream/parset" / name, std::string("rsp.beam=") + beam);
            const std::vector<double> subbands = subbandsOf(scenario);
            QCOMPARE(subbands.back(), lowest);
            QCOMPARE(subbands.front(), highest);
            QCOMPARE(subbands.size(), highest - lowest + 1);
            std::vector<std::size_t> lengths;
            const PacketSetup setup(scenario);
            std::ranges::transform(setup.protocol()->layout().lanes, std::back_inserter(lengths),
                                   &stream::Lane::packetBytes);
            QCOMPARE(lengths, packetBytes);
        };
        check("2022_version1.parset", "1", 41, 451, {6160, 6160, 5648});
        check("2022_version1.parset", "2", 38, 45, {5648});
        check("2022_version1.parset", "all", 38, 451, {6160, 6160, 5648});
        check("pulsar_tracking_single.parset", "all", 258, 449, {6160, 6160, 6160});
        check("seti_tracking_raw.parset", "all", 204, 347, {6160});
        check("seti_tracking_raw.parset", "4", 204, 347, {4624});
        check("zenith_tracking_tf.parset", "auto", 230, 421, {6160});

        const PacketSetup pulsar(
            planned(dataFolder() / "stream/parset/pulsar_tracking_single.parset", "rsp.beam=1"));
        QCOMPARE(pulsar.info().observation.target, "B0353+52_TRACKING_BHR");
        QCOMPARE(pulsar.info().observation.declination, 52.615970);
    }
};

CW_TEST_SUITE(RspProtocolTest)
#include "rsp_protocol_test.moc"
