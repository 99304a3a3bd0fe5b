#include "core/stream/transport/packet_files.hpp"

#include "core/burst/rsp/protocol.hpp"
#include "core/io/atomic_file.hpp"
#include "core/stream/transport/recorder.hpp"
#include "core/stream/transport/sender.hpp"
#include "tests/support/own_network.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/wires.hpp"

#include <numeric>
#include <thread>

using namespace cw;
using namespace cw::stream;
using namespace cw::test;
using namespace std::chrono_literals;

namespace {

struct Reading {
    Strings packets;
    std::vector<Clock::duration> times;
    QString warnings;
};

Reading readPackets(const std::filesystem::path& path) {
    const auto file = openPacketFile(path, numberedProtocol());
    Reading reading;
    for (auto batch = file->receive(); !batch.empty(); batch = file->receive()) {
        for (const Packet& packet : batch) {
            reading.packets.push_back(textOf(packet.bytes));
            reading.times.push_back(packet.time.time_since_epoch());
        }
    }
    for (const std::string& warning : file->warnings()) {
        reading.warnings += warning.c_str();
    }
    reading.warnings += file->shareRead() == 1 ? "" : "not all read";
    return reading;
}

Reading readContent(const std::string& content) {
    const Scratch scratch;
    writeFile(scratch / "file", content);
    return readPackets(scratch / "file");
}

std::string joined(std::span<const std::string> parts) {
    return std::accumulate(parts.begin(), parts.end(), std::string());
}

std::string frameOf(const std::string& payload, int port = 5000) {
    return ethernetFrame(ipPacket(udpDatagram(payload, port)));
}

void record(Recorder& recorder, const Strings& packets, std::uint16_t port) {
    const auto source = sourceOf(packets, 1ns, Clock::time_point(1'700'000'000s + 123456789ns));
    for (auto batch = source->receive(); !batch.empty(); batch = source->receive()) {
        recorder.add(batch, port);
    }
}

} // namespace

class PacketFilesTest : public QObject {
    Q_OBJECT

private slots:
    static void readsEveryLink() {
        const std::string ip = ipPacket(udpDatagram("abc", 5000));
        const std::string tagged = bigEndian(0x88a80005'81000007, 8) + bigEndian(0x0800, 2) + ip;
        std::string withOptions = ipPacket("\1\1\1\1" + udpDatagram("abc", 5000));
        withOptions[0] = 0x46;
        for (const auto& [type, frame] : {std::pair{1, ethernetFrame(ip) + "padding"},
                                          {1, std::string(12, '\2') + tagged},
                                          {113, std::string(14, '\0') + tagged},
                                          {276, bigEndian(0x0800, 2) + std::string(18, '\0') + ip},
                                          {0, littleEndian(2, 4) + ip},
                                          {108, bigEndian(2, 4) + ip},
                                          {101, withOptions},
                                          {228, ip}}) {
            const Reading reading = readContent(pcapOf({frame, frame}, type));
            QVERIFY2(reading.packets == Strings(2, "abc"), qPrintable(QString::number(type)));
            QVERIFY(reading.times.back() == 1000s + 1us);
            QCOMPARE(reading.warnings, "");
        }
        CW_VERIFY_CONTAINS(refusal([&] { readContent(pcapOf({ip}, 105)); }), "802.11");
    }

    static void readsPcapng() {
        const auto block = [](int type, const std::string& body) {
            const std::string length = littleEndian(12 + body.size(), 4);
            return littleEndian(type, 4) + length + body + length;
        };
        const std::string frame = frameOf("abcdef");
        const Reading reading = readContent(
            block(0x0a0d0d0a, littleEndian(0x1'1a2b3c4d, 8) + std::string(8, '\xff')) +
            block(1, littleEndian(1, 8)) +
            block(6, littleEndian(0, 8) + littleEndian(2'500'000, 4) +
                         littleEndian(frame.size(), 4) + littleEndian(frame.size(), 4) + frame));
        QVERIFY(reading.packets == Strings{"abcdef"});
        QVERIFY(reading.times.front() == 2500ms);
    }

    static void passesOverOtherTraffic() {
        std::string tcp = frameOf("tcp");
        tcp[23] = 6;
        std::string arp = frameOf("arp");
        arp[13] = 6;
        std::string overlong = frameOf("udp");
        ++overlong[39];
        const Reading reading = readContent(pcapOf({tcp, arp, "", overlong, frameOf("")}));
        QVERIFY(reading.packets == Strings{""});
        QCOMPARE(reading.warnings, "");
        CW_VERIFY_CONTAINS(readContent(pcapOf({tcp, arp})).warnings, "none of its 2 frames");
    }

    static void tellsOfCutPacketsAndFiles() {
        const Strings frames{frameOf("whole"), frameOf(std::string(100, 'x'))};
        Reading reading = readContent(pcapOf(frames, 1, 50));
        QVERIFY(reading.packets == (Strings{"whole", "xxxxxxxx"}));
        CW_VERIFY_CONTAINS(reading.warnings, "snap length cut 1 of");

        reading = readContent(pcapOf(frames).substr(0, 200));
        QVERIFY(reading.packets == Strings{"whole"});
        CW_VERIFY_CONTAINS(reading.warnings, "cut off or damaged after frame 1");
        CW_VERIFY_CONTAINS(refusal([&] { readContent(pcapOf(frames).substr(0, 10)); }),
                           "cannot be read as a capture");
        CW_VERIFY_CONTAINS(refusal([] { readContent(""); }), "is empty");
        CW_VERIFY_CONTAINS(refusal([] { readPackets(Scratch() / "absent"); }), "check its name");
    }

    static void joinsFragmentsInAnyOrder() {
        const Strings packets = numberedPackets(3, 4001);
        const Strings a = fragmentsOf(udpDatagram(packets[0], 5000), 1480, 1);
        const Strings b = fragmentsOf(udpDatagram(packets[1], 5000), 1480, 2);
        const Strings c = fragmentsOf(udpDatagram(packets[2], 5000), 1480, 3);
        const Reading reading =
            readContent(pcapOf({a[2], c[0], b[0], a[0], b[1], b[1], a[1], c[2], b[2]}, 101));
        QVERIFY(reading.packets == (Strings{packets[0], packets[1]}));
        CW_VERIFY_CONTAINS(reading.warnings, "missing from 1 of");
    }

    static void neverJoinsWhatAnEarlierDatagramLeft() {
        const Strings packets = numberedPackets(2, 100);
        Strings frames{fragmentsOf(udpDatagram(packets[0], 5000), 64, 0)[1]};
        for (int number = 1; number <= 65536; ++number) {
            std::ranges::copy(fragmentsOf(udpDatagram(packets[1], 5000), 64, number),
                              std::back_inserter(frames));
        }
        QVERIFY(readContent(pcapOf(frames, 101)).packets == Strings(65536, packets[1]));

        std::string wrongSum = udpDatagram(packets[0], 5000);
        wrongSum[7] = 1;
        QVERIFY(readContent(pcapOf(fragmentsOf(wrongSum, 64, 0), 101)).packets.empty());
    }

    static void readsWhatTcpdumpCapturesOfJumboDatagrams() {
        const OwnNetwork network;
        CW_REQUIRE_NETWORK(network);
        QVERIFY(network.ip("link set lo mtu 1500"));
        const Strings packets = numberedPackets(4, 6161);
        for (const QString link : {"lo", "any -y LINUX_SLL", "any -y LINUX_SLL2"}) {
            QProcess tcpdump;
            tcpdump.startCommand("tcpdump --immediate-mode -s 2000 -c 20 -w - -i " + link + " udp");
            tcpdump.setReadChannel(QProcess::StandardError);
            for (QByteArray said; !said.contains("listening on"); said += tcpdump.readAll()) {
                QVERIFY2(tcpdump.waitForReadyRead(), said);
            }
            send({sourceOf(packets)}, {{.port = 5000}}, "lo", {}, {});
            QVERIFY(tcpdump.waitForFinished());
            const Reading reading = readContent(tcpdump.readAllStandardOutput().toStdString());
            QCOMPARE(reading.warnings, "");
            QVERIFY(reading.packets == packets);
        }
    }

    static void timesRawPacketsByTheirCount() {
        Strings packets;
        for (const std::int64_t index : {5000LL, 5001LL, 5004LL, 1LL << 61, 5005LL, 5006LL}) {
            packets.push_back(numberedPacket(index, 16 + packets.size()));
        }
        const Reading reading = readContent(joined(packets));
        QVERIFY(reading.packets == packets);
        QVERIFY(reading.times ==
                (std::vector<Clock::duration>{5000ms, 5001ms, 5004ms, 5004ms, 5004ms, 5005ms}));
        QCOMPARE(reading.warnings, "");
    }

    static void findsItsWayAfterDamage() {
        const Strings packets = numberedPackets(500, 7824);
        Strings damaged = packets;
        damaged[0].erase(0, 100);
        damaged[100].resize(3000);
        damaged[200] = std::string(3 << 20, '\0');
        damaged[202][0] = 'x';
        damaged[499].resize(7000);
        Strings expected = packets;
        for (const int lost : {499, 202, 200, 100, 0}) {
            expected.erase(expected.begin() + lost);
        }
        const Reading reading = readContent(joined(damaged));
        QVERIFY(reading.packets == expected);
        CW_VERIFY_CONTAINS(reading.warnings, QString::number(7724 + 3000 + (3 << 20) + 7824));
        CW_VERIFY_CONTAINS(reading.warnings, "cut off");
        CW_VERIFY_CONTAINS(refusal([&] { readContent(std::string(2 << 20, 'x') + packets[0]); }),
                           "does not begin with numbered packets");
    }

    static void findsItsWayAmongSamplesThatPassForHeaders() {
        CW_REQUIRE_DATA();
        namespace rsp = burst::rsp;
        const std::string whole = contentsOf(dataFolder() / "stream/udp_16130.raw");
        const int lane = rsp::readHeader(bytesOf(whole)).value_or(rsp::Header()).lane;
        const auto protocol =
            rsp::makeProtocol({.station = rsp::Station::lofar, .lanes = {{lane, 122, 16}}}, 16);
        std::string damaged;
        Strings expected;
        for (std::size_t i = 0; i < 256; ++i) {
            const std::string packet = whole.substr(i * 7824, 7824);
            damaged += i % 5 == 1 ? packet.substr(0, 29 * i) : packet;
            if (i % 5 != 1) {
                expected.push_back(packet);
            }
        }
        const Scratch scratch;
        writeFile(scratch / "file", damaged);
        QVERIFY(allOf(*openPacketFile(scratch / "file", protocol)) == expected);
    }

    static void recordsWhatTcpdumpReads() {
        const Scratch scratch;
        Recorder recorder(scratch / "a.PCAP", true);
        record(recorder, {"abc", std::string(largestPacket, 'x')}, 40001);
        QVERIFY(!std::filesystem::exists(scratch / "a.PCAP"));
        recorder.commit();
        QProcess tcpdump;
        tcpdump.setStandardInputFile((scratch / "a.PCAP").c_str());
        tcpdump.startCommand("tcpdump -n -tt -vv --time-stamp-precision=nano -r -");
        QVERIFY(tcpdump.waitForFinished() && tcpdump.exitCode() == 0);
        const QString text = tcpdump.readAllStandardOutput();
        CW_VERIFY_CONTAINS(text, "1700000000.123456790 IP");
        CW_VERIFY_CONTAINS(text, "> 127.0.0.1.40001: [no cksum] UDP, length 3\n");
        CW_VERIFY_CONTAINS(text, "UDP, length 65507\n");
        QVERIFY2(!text.contains("bad"), qPrintable(text));
    }

    static void recordsSeveralThreadsAtOnce() {
        const Scratch scratch;
        const std::array lanes{numberedPackets(1500, 6160, 0), numberedPackets(1500, 5001, 1)};
        Recorder pcap(scratch / "a.pcap", true);
        Recorder raw(scratch / "a.packets", false);
        {
            const std::jthread first([&] { record(pcap, lanes[0], 9); });
            const std::jthread second([&] { record(pcap, lanes[1], 7); });
            record(raw, lanes[0], 9);
        }
        pcap.commit();
        raw.commit();
        QCOMPARE(pcap.skipped() + raw.skipped(), 0U);
        QVERIFY(portsOfCapture(scratch / "a.pcap") == (std::vector<std::uint16_t>{7, 9}));
        QVERIFY(allOf(*openCapture(scratch / "a.pcap", 9)) == lanes[0]);
        QVERIFY(allOf(*openCapture(scratch / "a.pcap", 7)) == lanes[1]);
        QVERIFY(contentsOf(scratch / "a.packets") == joined(lanes[0]));
    }

    static void leavesNothingOnAFullDisk() {
        const Scratch scratch;
        {
            const FileSizeLimit limit(1 << 20);
            Recorder recorder(scratch / "a.pcap", false);
            record(recorder, numberedPackets(1000, 6160), 9);
            CW_VERIFY_CONTAINS(refusal<std::runtime_error>([&] { recorder.commit(); }),
                               "writing failed");
        }
        QCOMPARE(scratch.entries(), 0);
    }
};

CW_TEST_SUITE(PacketFilesTest)
#include "packet_files_test.moc"
