#include "core/stream/transport/udp.hpp"
#include "tests/app/shell.hpp"
#include "tests/support/own_network.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/wires.hpp"

#include <csignal>

using namespace cw;
using namespace cw::stream;
using namespace cw::test;

namespace {

/// The packets go to the ports in turn.
QByteArray captureOf(const Strings& packets, const std::vector<int>& ports) {
    Strings frames;
    for (const std::string& packet : packets) {
        frames.push_back(
            ethernetFrame(ipPacket(udpDatagram(packet, ports[frames.size() % ports.size()]))));
    }
    return QByteArray::fromStdString(pcapOf(frames));
}

QString toOption(const Listener& listener) {
    return " --to " + QString::fromStdString(listener.bound.text());
}

double figureOf(const Answer& answer, const char* key) {
    return answer.json().value("figures")[key]["value"].toDouble();
}

} // namespace

class ReplayCommandTest : public QObject {
    Q_OBJECT

private slots:
    static void sendsACaptureAsItIs() {
        Shell shell;
        const Strings packets = numberedPackets(20, 1000);
        shell.write("a.pcap", captureOf(packets, {16130}).chopped(1));
        const Listener listener = listenOn({}, "lo", 1000);
        const Answer answer = shell.run("replay a.pcap --rate 1Mbit/s" + toOption(listener));
        CW_VERIFY_STATUS(answer, 0);
        QVERIFY(awaitPackets(*listener.packets, 19) == Strings(packets.begin(), packets.end() - 1));
        CW_VERIFY_CONTAINS(answer.out, "from a.pcap, port 16130");
        CW_VERIFY_CONTAINS(answer.err, "cut off");
    }

    static void sendsPortsAndFilesToConsecutivePorts() {
        const OwnNetwork network;
        CW_REQUIRE_NETWORK(network);
        Shell shell;
        shell.write("a.pcap", captureOf({"a9", "a7", "b9"}, {9, 7}));
        shell.write("b.pcap", captureOf({"c7"}, {7}));
        std::vector<Listener> listeners;
        for (const Endpoint& endpoint : parseEndpoints("239.1.2.3:5000-5002")) {
            listeners.push_back(listenOn(endpoint, "lo", 100));
        }
        const Answer answer = shell.run("replay a.pcap b.pcap --to 239.1.2.3:5000 --json");
        CW_VERIFY_STATUS(answer, 0);
        QCOMPARE(answer.json().value("routes")[2]["to"].toString(), "239.1.2.3:5002");
        QVERIFY(awaitPackets(*listeners[0].packets, 1) == Strings{"a7"});
        QVERIFY(awaitPackets(*listeners[1].packets, 2) == (Strings{"a9", "b9"}));
        QVERIFY(awaitPackets(*listeners[2].packets, 1) == Strings{"c7"});
    }

    static void sendsAStationsRawPacketsWithoutTheirFrequencies() {
        CW_REQUIRE_DATA();
        const std::filesystem::path file = absolute(dataFolder() / "stream/udp_16130.raw");
        const Listener listener = listenOn({}, "lo", 8000);
        const Answer answer =
            Shell().run("replay --json" + toOption(listener), {QString::fromStdString(file)});
        CW_VERIFY_STATUS(answer, 0);
        QCOMPARE(figureOf(answer, "packets"), 256);
        QVERIFY(awaitPackets(*listener.packets, 1).front() == contentsOf(file).substr(0, 7824));
    }

    static void losesAShareAndEndsInTime() {
        Shell shell;
        shell.write("a.pcap", captureOf(numberedPackets(2000, 20), {9}));
        const Listener listener = listenOn({}, "lo", 100);
        Answer answer = shell.run("replay a.pcap --json --loss 0.25" + toOption(listener));
        CW_VERIFY_STATUS(answer, 0);
        CW_COMPARE_NEAR(figureOf(answer, "packets"), 1500, 80);
        answer =
            shell.run("replay a.pcap --json --speed 0.001 --duration 9.5ms" + toOption(listener));
        QCOMPARE(figureOf(answer, "packets"), 10);
    }

    static void tellsWhatItSentBeforeCtrlC() {
        Shell shell;
        shell.write("a.pcap", captureOf(numberedPackets(3, 60000), {9}));
        const Listener listener = listenOn({}, "lo", 100);
        shell.start("replay a.pcap --json --rate 1kbit/s" + toOption(listener));
        QCOMPARE(awaitPackets(*listener.packets, 1).size(), 1U);
        kill(static_cast<pid_t>(shell.process.processId()), SIGINT);
        const Answer answer = shell.finish();
        CW_VERIFY_STATUS(answer, 130);
        QCOMPARE(figureOf(answer, "packets"), 1);
    }

    static void refusesWithTheMend() {
        Shell shell;
        shell.write("a.pcap", captureOf({"a", "b", "c"}, {1, 2, 3}));
        shell.write("none.pcap", captureOf({}, {}));
        const Listener listener = listenOn({}, "lo", 100);
        const QString to = toOption(listener);
        for (const auto& [line, part] :
             {std::pair<QString, const char*>{"a.pcap --to 127.0.0.1", "--to: \"127.0.0.1\" is no"},
              {"a.pcap" + to + "," + QString::number(listener.bound.port), "are for 3"},
              {"a.pcap --set seed=2" + to, "sent as it is"},
              {"none.pcap" + to, "UDP over IPv4"},
              {"absent.pcap" + to, "absent.pcap"},
              {"example:dsar" + to, "has no packets"}}) {
            const Answer answer = shell.run("replay " + line);
            CW_VERIFY_STATUS(answer, 2);
            CW_VERIFY_CONTAINS(answer.err, part);
        }
    }
};

CW_TEST_SUITE(ReplayCommandTest)
#include "replay_command_test.moc"
