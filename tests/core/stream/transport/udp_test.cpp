#include "core/stream/transport/udp.hpp"

#include "core/stream/transport/outlet.hpp"
#include "tests/support/own_network.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/wires.hpp"

using namespace cw;
using namespace cw::stream;
using namespace cw::test;

namespace {

std::optional<std::uint32_t> knownHost(const std::string& name) {
    return name == "node-7.lab" ? std::optional(0x0a000007U) : std::nullopt;
}

QString listed(const std::vector<Endpoint>& endpoints) {
    QStringList texts;
    for (const Endpoint& endpoint : endpoints) {
        texts << endpoint.text().c_str();
    }
    return texts.join(' ');
}

void sendTo(const Endpoint& to, const Strings& packets, bool bundles = false,
            const std::string& interface = "lo") {
    Outlet outlet(to, interface);
    std::vector<std::span<const std::byte>> views(packets.size());
    std::ranges::transform(packets, views.begin(), bytesOf);
    for (std::span rest(views); !rest.empty();) {
        rest = rest.subspan(outlet.send(rest, bundles));
    }
}

} // namespace

class UdpTest : public QObject {
    Q_OBJECT

private slots:
    static void readsEndpoints() {
        const auto read = [](const char* text) { return listed(parseEndpoints(text, knownHost)); };
        QCOMPARE(read("4346"), "127.0.0.1:4346");
        QCOMPARE(read(" 7 - 8 ,239.1.2.3: 65535, 9,"),
                 "127.0.0.1:7 127.0.0.1:8 239.1.2.3:65535 239.1.2.3:9");
        QCOMPARE(read("node-7.lab:1-2"), "10.0.0.7:1 10.0.0.7:2");
        QCOMPARE(parseEndpoints("1-64").size(), 64U);
        for (const auto& [text, part] : {std::pair{"", "no port"},
                                         {"65536", "up to 65535"},
                                         {"-5", "is no port"},
                                         {"10.0.0.1", "is no port"},
                                         {"5000-3", "backwards"},
                                         {"1-65", "more than 64"},
                                         {"10.1.2:5", "no IPv4 address"},
                                         {"[::1]:5", "no IPv4 address"},
                                         {":5", "no IPv4 address"},
                                         {"node-8:5", "no host is called"}}) {
            CW_VERIFY_CONTAINS(refusal([&, bad = text] { read(bad); }), part);
        }
    }

    static void givesEachSourceAPort() {
        QCOMPARE(listed(endpointsFor(2, {{1, 65534}})), "0.0.0.1:65534 0.0.0.1:65535");
        QCOMPARE(listed(endpointsFor(2, {{1, 9}, {2, 5}})), "0.0.0.1:9 0.0.0.2:5");
        CW_VERIFY_CONTAINS(refusal([] { endpointsFor(3, {{1, 65534}}); }), "begin lower");
        CW_VERIFY_CONTAINS(refusal([] { endpointsFor(3, {{1, 9}, {2, 5}}); }), "are for 3");
    }

    static void receivesInOrderWithTheTimeOfArrival() {
        const Listener listener = listenOn({}, "lo", 128);
        QVERIFY(listener.packets->receive().empty());
        const Strings packets = numberedPackets(150, 128);
        sendTo(listener.bound, packets);
        QVERIFY(awaitPackets(*listener.packets, 150) == packets);

        const Clock::time_point before = Clock::now();
        sendTo(listener.bound, {""});
        const std::span<const Packet> batch = listener.packets->receive();
        QCOMPARE(batch.size(), 1U);
        QVERIFY(batch[0].bytes.empty() && batch[0].time >= before && batch[0].time <= Clock::now());

        sendTo(listener.bound, {numberedPacket(0, largestPacket)});
        QVERIFY(awaitPackets(*listener.packets, 1).at(0).size() > 128);
        QCOMPARE(listener.packets->overflows(), 0U);
        QVERIFY(listener.packets->warnings().empty());
    }

    static void countsWhatOverflows() {
        const Listener listener = listenOn({}, "lo", 16);
        const Strings packets = numberedPackets(50, 60000);
        for (int i = 0; i < 100; ++i) {
            sendTo(listener.bound, packets);
        }
        const std::uint64_t overflows = listener.packets->overflows();
        QVERIFY(overflows > 0);
        QCOMPARE(allOf(*listener.packets).size() + overflows, 5000U);
    }

    static void refusesWhatCannotBeUsed() {
        const Listener first = listenOn({}, "lo", 100);
        CW_VERIFY_CONTAINS(refusal([&] { listenOn(first.bound, "lo", 100); }), "port is taken");
        CW_VERIFY_CONTAINS(refusal([] { Outlet({}, "lo"); }), "port 0");
        const OwnNetwork network;
        CW_REQUIRE_NETWORK(network);
        CW_VERIFY_CONTAINS(refusal([] { listenOn({0xc0000201, 5000}, "lo", 100); }),
                           "an address of this machine");
        CW_VERIFY_CONTAINS(refusal([] { listenOn({0xef010203, 5000}, "eth9", 100); }),
                           "no network interface \"eth9\"");
        CW_VERIFY_CONTAINS(refusal([] { sendTo({0xc0000201, 5000}, {"x"}); }), "cannot send");
    }

    static void hearsOnlyItsGroupOnItsInterface() {
        const OwnNetwork network;
        CW_REQUIRE_NETWORK(network);
        QVERIFY(network.ip("link add one type veth peer name two") &&
                network.ip("link set one up") && network.ip("link set two up") &&
                network.ip("address add 10.9.0.1/24 dev one"));
        const Endpoint group{0xef010203, 5000};
        const Endpoint other{0xef010204, 5000};
        const Listener first = listenOn(group, "lo", 100);
        const Listener second = listenOn(group, "lo", 100);
        const Listener ofOther = listenOn(other, "lo", 100);
        const Listener elsewhere = listenOn(group, "one", 100);
        sendTo(other, {"other"});
        sendTo({.port = 5000}, {"unicast"});
        sendTo(group, {"elsewhere"}, false, "one");
        sendTo(group, {"group"});
        QVERIFY(awaitPackets(*first.packets, 1) == Strings{"group"});
        QVERIFY(awaitPackets(*second.packets, 1) == Strings{"group"});
        QVERIFY(awaitPackets(*ofOther.packets, 1) == Strings{"other"});
        QVERIFY(awaitPackets(*elsewhere.packets, 1) == Strings{"elsewhere"});
    }

    static void bundlesArriveOneByOneOnAnyLink() {
        Strings packets = numberedPackets(23, 6160);
        packets[12] = "short";
        packets[15] = packets[16] = "";
        const auto arrive = [&] {
            const Listener listener = listenOn({}, "lo", 6160);
            sendTo(listener.bound, packets, true);
            return awaitPackets(*listener.packets, packets.size()) == packets;
        };
        QVERIFY(arrive());
        const OwnNetwork network;
        CW_REQUIRE_NETWORK(network);
        QVERIFY(network.ip("link set lo mtu 1500"));
        QVERIFY(arrive());
    }
};

CW_TEST_SUITE(UdpTest)
#include "udp_test.moc"
