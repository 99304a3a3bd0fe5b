#include "core/transponder/messages/codes.hpp"
#include "core/transponder/messages/plan.hpp"
#include "core/transponder/messages/tracker.hpp"
#include "core/transponder/model/encoder.hpp"
#include "tests/support/heard_replies.hpp"
#include "tests/support/suite.hpp"

#include <fstream>
#include <random>

using namespace cw;
using namespace cw::transponder;

namespace {

constexpr std::uint32_t address = 0x4840d6;

HeardReply hear(Tracker& tracker, Reply reply, double time) {
    reply.time = time;
    const Standing standing = reply.mode == Mode::s ? Standing::squitter : Standing::stray;
    return tracker.add({std::move(reply), standing});
}

Reply positionAt(LatLon place, int number) {
    return encode::position(address, place.latitude, place.longitude, 9000, number % 2 != 0);
}

/// NaN if it was not placed.
double missOf(const HeardReply& heard, LatLon truth) {
    return distanceBetween({heard.latitude, heard.longitude}, truth);
}

double report(Tracker& tracker, LatLon place, int number, double time) {
    return missOf(hear(tracker, positionAt(place, number), time), place);
}

} // namespace

class TrackerTest : public QObject {
    Q_OBJECT

private slots:
    static void followsFlightsAllOverTheGlobe() {
        for (const LatLon start :
             {LatLon{0.01, -0.01}, {-33.9, 151.2}, {10.46, 179.99}, {86.99, -70}}) {
            Tracker tracker(std::nullopt, false);
            for (int i = 0; i < 200; ++i) {
                const LatLon place{start.latitude + 5e-4 * i, start.longitude + 5e-4 * i};
                const double miss = report(tracker, place, i, 0.5 * i);
                QVERIFY(i == 0 ? std::isnan(miss) : miss < 10);
            }
        }
    }

    static void aWrongRepairIsNotShown() {
        std::mt19937 random(1);
        std::uniform_real_distribution degrees(-80.0, 80.0);
        int placed = 0;
        for (int run = 0; run < 500; ++run) {
            const LatLon place{degrees(random), 2 * degrees(random)};
            Tracker tracker(place, false);
            for (int i = 0; i < 10; ++i) {
                Reply reply = positionAt(place, i);
                if (i == run % 4) {
                    reply = positionAt({degrees(random), degrees(random)}, i);
                    reply.repairedBits = 1;
                }
                const double miss = missOf(hear(tracker, reply, 0.5 * i), place);
                QVERIFY(std::isnan(miss) || miss < 10);
                placed += i == 9 && miss < 10 ? 1 : 0;
            }
        }
        QCOMPARE(placed, 500);
    }

    static void doubtfulPairsWaitForAnother() {
        Tracker slow(std::nullopt, false);
        report(slow, {50, 5}, 0, 0);
        QVERIFY(std::isnan(report(slow, {50.1, 5}, 1, 30)));

        // As across a gap that was cut out of a recording: this pair decodes 670 km away.
        Tracker cut(std::nullopt, false);
        report(cut, {50, 5}, 0, 0);
        for (int i = 1; i < 8; ++i) {
            const double miss = report(cut, {50.06, 5}, i, 1e-3 * i);
            QVERIFY(miss < 10 || (i < 7 && std::isnan(miss)));
        }

        Tracker far(LatLon{-30, 100}, false);
        for (int i = 0; i < 4; ++i) {
            QCOMPARE(report(far, {50, 5}, i, 0.5 * i) < 10, i == 3);
        }
    }

    static void theSurfaceNeedsAReference() {
        for (const auto receiver : {std::optional(LatLon{51.99, 4.375}), std::optional<LatLon>()}) {
            Tracker tracker(receiver, false);
            hear(tracker, test::replyOfHex("8C4841753AAB238733C8CD4020B1"), 0);
            const HeardReply heard =
                hear(tracker, test::replyOfHex("8C4841753A8A35323FAEBDAC702D"), 2);
            QVERIFY(receiver ? std::abs(heard.longitude - 4.734735) < 1e-6
                             : std::isnan(heard.longitude));
            QVERIFY(tracker.aircraft().front().isOnGround);
        }
    }

    static void bareRepliesOnlyCount() {
        Tracker tracker(std::nullopt, false);
        QVERIFY(!hear(tracker, encode::pulses(gillhamCode(20'000)), 0).aircraft);
        QVERIFY(tracker.aircraft().empty());
        hear(tracker, encode::identity(address, 0112), 1);
        hear(tracker, encode::altitude(address, 20'025 * foot), 1);
        QCOMPARE(hear(tracker, encode::pulses(0112), 2).answers, Question::identity);
        QCOMPARE(hear(tracker, encode::pulses(gillhamCode(20'100)), 2).answers, Question::altitude);
        QVERIFY(!hear(tracker, encode::pulses(gillhamCode(20'300)), 2).aircraft);
        hear(tracker, encode::identity(address + 1, 0112), 3);
        QVERIFY(!hear(tracker, encode::pulses(0112), 4).aircraft);
        const Aircraft aircraft = tracker.aircraft().front();
        QCOMPARE(aircraft.altitude, 20'025 * foot);
        QCOMPARE(aircraft.lastHeard, 1.0);
        QCOMPARE(aircraft.replies, 4U);
    }

    static void sightingsMakeTracksAndJoinAddresses() {
        Tracker tracker(LatLon{0, 0}, true);
        // Two fly north at 200 m/s, side by side and with one squawk. One has Mode S.
        for (int scan = 0; scan < 6; ++scan) {
            for (const double east : {30e3, 38e3}) {
                const double north = 800.0 * scan;
                const bool isNamed = east == 30e3 && scan == 3;
                tracker.add(Sighting{4.0 * scan, std::hypot(east, north), std::atan2(east, north),
                                     07000, 0, isNamed ? std::optional(address) : std::nullopt, 8});
            }
        }
        const std::vector<Aircraft> all = tracker.aircraft();
        QCOMPARE(all.size(), 2U);
        QCOMPARE(all[1].icao, address);
        CW_COMPARE_NEAR(all[0].speed, 200, 0.1);
        CW_COMPARE_NEAR(std::remainder(all[0].track, 360), 0, 0.1);
        // A degree at the equator is 111.319 km wide and 110.574 km high.
        CW_COMPARE_NEAR(all[0].longitude, 38 / 111.319, 1e-4);
        CW_COMPARE_NEAR(all[0].latitude, 4 / 110.574, 1e-4);
        CW_COMPARE_NEAR(fixOf(Sighting{0, 13e3, 0}, 12e3).north, 5e3, 10);
    }

    static void itHoldsLittleHoweverLongItRuns() {
        Tracker tracker(std::nullopt, false);
        for (int i = 0; i < 20'000; ++i) {
            report(tracker, {40 + 1e-4 * i, 5}, i, 0.5 * i);
        }
        const std::vector<Fix> trail = tracker.aircraft().front().trail;
        QVERIFY(trail.size() >= 128 && trail.size() <= 256);
        QCOMPARE(trail.front().time, 0.5);
        QCOMPARE(trail.back().time, 9999.5);
        CW_COMPARE_NEAR(trail[trail.size() / 2].time, 5000, 1000);

        for (std::uint32_t i = 1; i <= Tracker::mostAircraft + 9; ++i) {
            hear(tracker, encode::allCall(i), 10'000 + 1e-3 * i);
        }
        QCOMPARE(tracker.retire(10'010).size(), 10U);
        QCOMPARE(tracker.retire(10'400).size(), Tracker::mostAircraft);
        hear(tracker, encode::allCall(address), 10'500);
        QVERIFY(std::isnan(tracker.aircraft().at(0).latitude));
    }

    static void placesARealAircraftWhoseGapsWereCut() {
        CW_REQUIRE_DATA();
        std::ifstream list(test::dataFolder() / "transponder/modes1.antirez-default.txt");
        Tracker tracker(std::nullopt, false);
        double time = 0;
        double nearest = HUGE_VAL;
        for (std::string hex; list >> hex;) {
            const HeardReply heard = hear(tracker, test::replyOfHex(hex), time += 6e-4);
            const double miss =
                distanceBetween({heard.latitude, heard.longitude}, {37.10156, 13.78474});
            QVERIFY(std::isnan(miss) || miss < 30e3);
            nearest = std::fmin(nearest, miss);
        }
        CW_VERIFY_BELOW(nearest, 1);
        QCOMPARE(tracker.aircraft().size(), 1U);
        QCOMPARE(tracker.aircraft().front().callsign, "AMC421");
        QCOMPARE(tracker.aircraft().front().squawk, 0112);
    }
};

CW_TEST_SUITE(TrackerTest)
#include "tracker_test.moc"
