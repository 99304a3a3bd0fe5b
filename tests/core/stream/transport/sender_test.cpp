#include "core/stream/transport/sender.hpp"

#include "core/stream/transport/timetable.hpp"
#include "core/stream/transport/udp.hpp"
#include "tests/support/own_network.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/wires.hpp"

#include <set>

using namespace cw;
using namespace cw::stream;
using namespace cw::test;
using namespace std::chrono_literals;

namespace {

using Times = std::vector<double>;

/// Packets of 1000 bytes at these times of their own, in seconds.
Timetable timetableOf(const std::vector<Times>& sources, const Pace& pace) {
    static const std::string bytes(1000, 'x');
    Timetable timetable(sources.size(), pace);
    for (std::size_t i = 0; i < sources.size(); ++i) {
        for (const double time : sources[i]) {
            timetable.add(i, {bytesOf(bytes), Clock::time_point(1ns * std::llround(1e9 * time))});
        }
        timetable.end(i);
    }
    return timetable;
}

Times evenly(int count, double gap) {
    Times times(count);
    std::ranges::generate(times, [gap, i = 0]() mutable { return gap * i++; });
    return times;
}

/// When the source's packets leave, on a clock that starts at `now`, until it would have to wait
/// for another source.
Times departures(Timetable& timetable, std::size_t source, double now = 0) {
    Times times;
    std::vector<std::span<const std::byte>> batch;
    while (const auto next = timetable.nextTime(source)) {
        now = std::max(now, *next);
        timetable.batch(source, now, batch);
        if (batch.empty()) {
            break;
        }
        times.insert(times.end(), batch.size(), now);
        timetable.remove(source, batch.size(), now);
    }
    return times;
}

std::int64_t indexOf(const std::string& packet) {
    return numberedProtocol()->locate(bytesOf(packet)).index;
}

class BrokenSource final : public PacketSource {
    std::span<const Packet> receive() override { throw InputError("the source broke"); }
};

} // namespace

class SenderTest : public QObject {
    Q_OBJECT

private slots:
    static void followsThePacketsOwnTimes() {
        Timetable timetable = timetableOf({{100, 101, 100.5, 104, 20, 22}}, {.speed = 2});
        QVERIFY(departures(timetable, 0) == (Times{0, 0.5, 0.5, 2, 2, 3}));
        timetable = timetableOf({evenly(100, 1)}, {.seconds = 10});
        QCOMPARE(departures(timetable, 0).size(), 10U);
        QVERIFY(timetable.hasEnded(0));
    }

    static void keepsSourcesOnOneTimeBase() {
        Timetable timetable = timetableOf({{50.25}, {50}, {86400, 86402}}, {});
        QVERIFY(departures(timetable, 1) == Times{0});
        QVERIFY(departures(timetable, 0) == Times{0.25});
        QVERIFY(departures(timetable, 2) == (Times{1.25, 3.25}));
    }

    static void sharesARateAsTheSourcesDo() {
        Timetable timetable = timetableOf({evenly(6, 1), evenly(2, 3)}, {.bitsPerSecond = 8000});
        QVERIFY(departures(timetable, 0) == Times{0});
        QVERIFY(departures(timetable, 1) == Times{1});
        QVERIFY(departures(timetable, 0) == (Times{2, 3}));
        QVERIFY(departures(timetable, 1) == Times{4});
        QVERIFY(departures(timetable, 0) == (Times{5, 6, 7}));
    }

    static void catchesUpWithoutABurst() {
        Timetable timetable = timetableOf({evenly(20000, 20e-6)}, {});
        const Times times = departures(timetable, 0, 0.1);
        for (std::size_t i = 0; i + 1000 < times.size(); ++i) {
            // A thousand packets take 10 ms at twice the pace.
            QVERIFY(times[i + 1000] - times[i] > 8e-3 &&
                    times[i] >= 20e-6 * static_cast<double>(i) - 1e-9);
        }
        CW_COMPARE_NEAR(times.back(), 0.4, 3e-4);
        CW_COMPARE_NEAR(timetable.sent().lag, 0.1, 1e-9);
        CW_VERIFY_BELOW(timetable.sent().behind, 3e-4);
    }

    static void waitsForASourceThatLags() {
        Timetable timetable = timetableOf({evenly(5000, 3e-3), evenly(5000, 3e-3)}, {});
        QCOMPARE(departures(timetable, 0).size(), 4U);
        timetable = timetableOf({evenly(5000, 3e-3), evenly(5000, 3e-3)}, {.bitsPerSecond = 1e15});
        CW_COMPARE_NEAR(std::ssize(departures(timetable, 0)), 256, 1);
    }

    static void impairsAtRandomAndRepeatably() {
        const Strings packets = numberedPackets(20000, 40);
        const auto impair = [&](const Impairment& impairment) {
            const auto sources = impaired({sourceOf(packets), sourceOf(packets)}, impairment);
            return std::array{allOf(*sources[0]), allOf(*sources[1])};
        };
        const auto both = impair({0.1, 0.05});
        QVERIFY(both[0] != both[1] && both == impair({0.1, 0.05}) &&
                both != impair({0.1, 0.05, 2}));
        CW_COMPARE_NEAR(std::ssize(both[0]), 18000, 170);

        const Strings mixed = impair({0, 0.05})[0];
        QVERIFY(std::multiset(mixed.begin(), mixed.end()) ==
                std::multiset(packets.begin(), packets.end()));
        std::int64_t highest = 0;
        std::int64_t latest = 0;
        int late = 0;
        for (const std::string& packet : mixed) {
            highest = std::max(highest, indexOf(packet));
            latest = std::max(latest, highest - indexOf(packet));
            late += indexOf(packet) < highest ? 1 : 0;
        }
        QCOMPARE(latest, 16);
        CW_COMPARE_NEAR(late, 1000, 125);
        QVERIFY(impair({1, 0})[0].empty());
    }

    static void sendsEachSourceToItsPort() {
        const std::array lanes{numberedPackets(20, 6160, 0), numberedPackets(10, 100, 1)};
        const std::array listeners{listenOn({}, "lo", 6160), listenOn({}, "lo", 6160)};
        const Sent sent = send({sourceOf(lanes[0], 1ms), sourceOf(lanes[1], 2ms)},
                               {listeners[0].bound, listeners[1].bound}, "lo", {}, {});
        QCOMPARE(sent.packets, 30U);
        QCOMPARE(sent.bytes, 20U * 6160 + 1000);
        QVERIFY(sent.seconds >= 0.019);
        QVERIFY(awaitPackets(*listeners[0].packets, 20) == lanes[0]);
        QVERIFY(awaitPackets(*listeners[1].packets, 10) == lanes[1]);
    }

    static void sendsMoreThanItHoldsAhead() {
        const OwnNetwork network;
        CW_REQUIRE_NETWORK(network);
        const Strings packets = numberedPackets(8000, 6001);
        const Listener listener = listenOn({.port = 5000}, "lo", 6001);
        // Nobody listens on the second port.
        const Sent sent = send({sourceOf(packets), sourceOf(packets)}, {listener.bound}, "lo",
                               {.bitsPerSecond = 1e11}, {});
        QCOMPARE(sent.packets, 16000U);
        QVERIFY(awaitPackets(*listener.packets, packets.size()) == packets);
    }

    static void stopsWhenAskedOrWhenASourceFails() {
        const Listener listener = listenOn({}, "lo", 100);
        std::stop_source stop;
        const Sent sent = send({sourceOf(numberedPackets(3), 1h)}, {listener.bound}, "lo", {},
                               stop.get_token(), [&](const Sent& soFar) {
                                   if (soFar.packets > 0) {
                                       stop.request_stop();
                                   }
                               });
        QCOMPARE(sent.packets, 1U);
        QCOMPARE(refusal([&] {
                     send({sourceOf(numberedPackets(3), 1h), std::make_shared<BrokenSource>()},
                          {listener.bound, listener.bound}, "lo", {}, {});
                 }),
                 "the source broke");
    }
};

CW_TEST_SUITE(SenderTest)
#include "sender_test.moc"
