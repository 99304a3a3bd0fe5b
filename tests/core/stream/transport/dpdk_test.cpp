#include "core/stream/transport/dpdk.hpp"

#include "core/io/atomic_file.hpp"
#include "core/stream/transport/sender.hpp"
#include "tests/support/own_network.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/wires.hpp"

using namespace cw;
using namespace cw::stream;
using namespace cw::test;

namespace {

std::string deviceReading(const std::filesystem::path& file, const Strings& ipPackets) {
    Strings frames(ipPackets.size());
    std::ranges::transform(ipPackets, frames.begin(), ethernetFrame);
    writeFile(file, pcapOf(frames));
    return "net_pcap0,rx_pcap=" + file.string();
}

int usableCores() {
    cpu_set_t cores;
    sched_getaffinity(0, sizeof cores, &cores);
    return CPU_COUNT(&cores);
}

} // namespace

class DpdkTest : public QObject {
    Q_OBJECT

private slots:
    static void initTestCase() {
        if (!QFile::exists(QCoreApplication::applicationDirPath() + "/chirpwright-dpdk.so")) {
            QSKIP("the DPDK module was not built");
        }
    }

    static void readsFramesOfAnySizeRunAfterRun() {
        const Scratch scratch;
        Strings packets = numberedPackets(3000, 1000);
        packets[5] = numberedPacket(5, 8972);
        packets[6] = numberedPacket(6, 40000);
        Strings ip;
        for (std::size_t i = 0; i < packets.size(); ++i) {
            const std::string datagram = udpDatagram(packets[i], 5000);
            std::ranges::copy(fragmentsOf(datagram, i % 10 < 3 ? 400 : 60000, static_cast<int>(i)),
                              std::back_inserter(ip));
        }
        const std::string device = deviceReading(scratch / "a.pcap", ip);
        const int cores = usableCores();
        for (int run = 0; run < 3; ++run) {
            const auto source = openDpdk(device, {{.port = 5000}});
            QVERIFY(awaitPackets(*source, packets.size()) == packets);
            QCOMPARE(source->overflows(), 0U);
        }
        QCOMPARE(usableCores(), cores);
    }

    static void takesOnlyItsPortsAndGroups() {
        const Scratch scratch;
        const auto to = [](std::uint32_t address, int port, const char* text) {
            return ipPacket(udpDatagram(text, port), 0, 0, address);
        };
        const std::string device = deviceReading(
            scratch / "a.pcap",
            {to(0x0a000002, 1, "any"), to(0xef010203, 1, "unjoined"), to(0x0a000002, 2, "unicast"),
             to(0xef010203, 2, "group"), to(0x0a000002, 3, "other"), to(0x0a000009, 3, "named"),
             to(0x0a000009, 4, "port")});
        const auto source = openDpdk(device, parseEndpoints("1,239.1.2.3:2,10.0.0.9:3"));
        QVERIFY(awaitPackets(*source, 3) == (Strings{"any", "group", "named"}));
        CW_VERIFY_CONTAINS(refusal([&] { openDpdk(device, {}); }), "another run");
    }

    static void tellsWhyADeviceDoesNotOpen() {
        const Scratch scratch;
        const std::string absent = scratch / "absent.pcap";
        CW_VERIFY_CONTAINS(refusal([&] { openDpdk("net_pcap0,rx_pcap=" + absent, {}); }),
                           "No such file");
        CW_VERIFY_CONTAINS(refusal([] { openDpdk("eth0", {}); }), "is no DPDK device");
        CW_VERIFY_CONTAINS(refusal([] { openDpdk("net_nonsense0", {}); }), "cannot open it");
    }

    static void receivesJumboMulticastOverALink() {
        const OwnNetwork network;
        CW_REQUIRE_NETWORK(network);
        QVERIFY(network.ip("link add one mtu 9000 type veth peer name two mtu 9000") &&
                network.ip("link set one up") && network.ip("link set two up") &&
                network.ip("address add 10.9.0.1/24 dev one"));
        const Endpoint group{0xef010203, 5000};
        const Strings packets = numberedPackets(100, 6160);
        for (const char* device :
             {"net_af_packet0,iface=two,framesz=10240,blocksz=20480", "net_pcap0,rx_iface=two"}) {
            const auto source = openDpdk(device, {group});
            send({sourceOf(packets)}, {group}, "one", {}, {});
            QVERIFY2(awaitPackets(*source, packets.size()) == packets, device);
        }
        {
            const auto source = openDpdk("net_af_packet0,iface=two", {group});
            send({sourceOf({packets[0]})}, {group}, "one", {}, {});
            QVERIFY(awaitPackets(*source, 1).at(0).size() < 2048);
            CW_VERIFY_CONTAINS(source->warnings().at(0).c_str(), "framesz");
        }
        const auto source = openDpdk("net_pcap0,rx_iface=two", {group});
        send({sourceOf(numberedPackets(3000, 6160))}, {group}, "one", {}, {});
        const std::uint64_t overflows = source->overflows();
        QVERIFY(overflows > 0);
        QVERIFY(awaitPackets(*source, 3000 - overflows).size() + overflows >= 3000);
    }
};

CW_TEST_SUITE(DpdkTest)
#include "dpdk_test.moc"
