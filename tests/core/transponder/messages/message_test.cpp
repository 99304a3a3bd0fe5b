// Unless a test builds them, the messages and their meanings are the worked examples of Junzi Sun,
// "The 1090 Megahertz Riddle", and of pyModeS.

#include "core/transponder/messages/codes.hpp"
#include "core/transponder/messages/message.hpp"
#include "core/transponder/traffic.hpp"
#include "tests/support/heard_replies.hpp"
#include "tests/support/suite.hpp"

#include <algorithm>
#include <bit>

using namespace cw;
using namespace cw::transponder;
using test::replyOfHex;

namespace {

Message decoded(const std::string& hex) {
    return decodeMessage(replyOfHex(hex).message());
}

CompactPosition positionIn(const std::string& hex) {
    return decoded(hex).position.value_or(CompactPosition{});
}

bool liesAt(std::optional<LatLon> place, double latitude, double longitude) {
    return place && std::abs(place->latitude - latitude) < 1e-5 &&
           std::abs(place->longitude - longitude) < 1e-5;
}

} // namespace

class MessageTest : public QObject {
    Q_OBJECT

private slots:
    static void gillhamAltitudesChangeOnePulseAtATime() {
        QCOMPARE(gillhamFeet(00040), -1200);
        QCOMPARE(gillhamFeet(00620), 0);
        QCOMPARE(gillhamFeet(06520), 10000);
        for (int feet = -1100; feet <= 126'700; feet += 100) {
            QCOMPARE(gillhamFeet(gillhamCode(feet - 49)), feet);
            QCOMPARE(std::popcount<unsigned>(gillhamCode(feet) ^ gillhamCode(feet - 100)), 1);
        }
        int valid = 0;
        for (std::uint16_t code = 0; code < 010000; ++code) {
            valid += gillhamFeet(code) ? 1 : 0;
            QCOMPARE(codeOfPulses(pulsesOfCode(code)), code);
        }
        QCOMPARE(valid, 1280);
    }

    static void zonesChangeAtTheStandardsLatitudes() {
        QCOMPARE(longitudeZones(0), 59);
        QCOMPARE(longitudeZones(10.4704712), 59);
        QCOMPARE(longitudeZones(-10.4704714), 58);
        QCOMPARE(longitudeZones(86.5353699), 3);
        QCOMPARE(longitudeZones(87), 2);
        QCOMPARE(longitudeZones(87.0001), 1);
    }

    static void readsSurveillanceReplies() {
        QCOMPARE(decoded("2000171806A983").altitude, 36000.0);
        QCOMPARE(decoded("2A00516D492B80").squawk, 0356);
        QCOMPARE(decoded("02E197B00179C3").altitude, 37000.0);
        // The pulses of 6520 without the Q bit, and then with the bit for metres.
        QCOMPARE(decoded("200006A2000000").altitude, 10000.0);
        QVERIFY(std::isnan(decoded("200006E2000000").altitude));
        QVERIFY(std::isnan(decoded("20000000000000").altitude));
        QCOMPARE(decoded("21000000000000").isOnGround, true);
    }

    static void readsIdentityAndStatus() {
        QCOMPARE(decoded("8D4840D6202CC371C32CE0576098").callsign, "KLM1023");
        QCOMPARE(decoded("8D4840D6232CC371C32CE0000000").category, "A3");
        QCOMPARE(decoded("8D4840D620FCC371C32CE0000000").callsign, "");
        QCOMPARE(decoded("8DA2C1B6E112B600000000760759").squawk, 06513);
        QCOMPARE(decoded("8DA2C1B6E112B600000000760759").emergency, "none");
        QCOMPARE(decoded("8DA2C1B6E172B600000000000000").emergency, "minimum fuel");
        const Message target = decoded("8DA05629EA21485CBF3F8CADAEEB");
        QCOMPARE(target.selectedAltitude, 16992.0);
        QCOMPARE(target.pressureSetting, 1012.8);
    }

    static void readsEveryKindOfVelocity() {
        const Message ground = decoded("8D485020994409940838175B284F");
        CW_COMPARE_NEAR(ground.speed, 159.20, 0.005);
        CW_COMPARE_NEAR(ground.track, 182.88, 0.005);
        QCOMPARE(ground.climb, -832.0);
        const Message air = decoded("8DA05F219B06B6AF189400CBC33F");
        CW_COMPARE_NEAR(air.heading, 243.98, 0.005);
        QCOMPARE(air.trueAirspeed, 375.0);
        QCOMPARE(air.climb, -2304.0);
        QVERIFY(std::isnan(air.speed) && std::isnan(air.track));
        // The same as the subtypes for supersonic aircraft.
        QCOMPARE(decoded("8D4850209A440994083817000000").speed, 4 * ground.speed);
        QCOMPARE(decoded("8DA05F219C06B6AF189400000000").trueAirspeed, 1500.0);
    }

    static void placesAirbornePositions() {
        QCOMPARE(decoded("8D40621D58C382D690C8AC2863A7").altitude, 38000.0);
        const CompactPosition even = positionIn("8D40621D58C382D690C8AC2863A7");
        const CompactPosition odd = positionIn("8D40621D58C386435CC412692AD6");
        QVERIFY(liesAt(placeOfPair(even, odd, {}), 52.25720, 3.91937));
        QVERIFY(liesAt(placeOfPair(odd, even, {-40, -170}), 52.26578, 3.93891));
        QVERIFY(liesAt(placeNear(even, {52.258, 3.918}), 52.25720, 3.91937));
    }

    static void placesSurfacePositions() {
        const CompactPosition even = positionIn("8C4841753AAB238733C8CD4020B1");
        const CompactPosition odd = positionIn("8C4841753A8A35323FAEBDAC702D");
        QVERIFY(liesAt(placeOfPair(odd, even, {51.990, 4.375}), 52.320607, 4.734735));
        const Message later = decoded("8C4841753A9A153237AEF0F275BE");
        QCOMPARE(later.speed, 17.0);
        QCOMPARE(later.track, 92.8125);
        QVERIFY(liesAt(placeNear(positionIn("8C4841753A9A153237AEF0F275BE"), {52.3206, 4.7347}),
                       52.320561, 4.735735));
    }

    static void readsCommBWhereOneRegisterFits() {
        QCOMPARE(decoded("A000083E202CC371C31DE0AA1CCF").callsign, "KLM1017");
        const Message intention = decoded("A8001EBCAEE57730A80106DE1344");
        QCOMPARE(intention.selectedAltitude, 24000.0);
        QCOMPARE(intention.pressureSetting, 1013.2);
        const Message turn = decoded("A80006ACF9363D3BBF9CE98F1E1D");
        CW_COMPARE_NEAR(turn.roll, -9.7, 0.05);
        CW_COMPARE_NEAR(turn.track, 140.273, 0.001);
        QCOMPARE(turn.speed, 476.0);
        QCOMPARE(turn.trueAirspeed, 466.0);
        const Message heading = decoded("A80004AAA74A072BFDEFC1D5CB4F");
        CW_COMPARE_NEAR(heading.heading, 110.391, 0.001);
        QCOMPARE(heading.indicatedAirspeed, 259.0);
        QCOMPARE(heading.mach, 0.7);
        QCOMPARE(heading.climb, -2144.0);

        // As 6,0 its two rates of climb would differ by 5000 ft/min.
        QCOMPARE(decoded("A8001EBCFFFB23286004A73F6A5B").speed, 322.0);
        // With those made equal it fits both, and the next lists capabilities.
        for (const char* hex : {"A8001EBCFFFB2328653CA7000000", "A8201024FA8103000000004DA3BC"}) {
            const Message message = decoded(hex);
            QCOMPARE(message.content, "squawk");
            QVERIFY(std::ranges::all_of(messageNumbers, [&](const MessageNumber& number) {
                return std::isnan(message.*number.member);
            }));
        }
    }

    static void tellsOtherAddresses() {
        QVERIFY(decoded("9040621D58C382D690C8AC000000").hasIcaoAddress);
        QVERIFY(!decoded("9140621D58C382D690C8AC000000").hasIcaoAddress);
        QVERIFY(decoded("9240621D58C382D690C8AC000000").hasIcaoAddress);
        QVERIFY(!decoded("9240621D59C382D690C8AC000000").hasIcaoAddress);
        QVERIFY(!decoded("9440621D58C382D690C8AC000000").position);
        QCOMPARE(addressText(0x00621d + otherAddress), "~00621D");
    }

    static void describesAReplyAndMarksItsPulses() {
        Reply reply = replyOfHex("8D4840D6202CC371C32CE0576098");
        QCOMPARE(rawLine(reply), "*8d4840d6202cc371c32ce0576098;");
        const Description lines = describeReply({reply});
        QCOMPARE(lines.at(0).second, "ADS-B identity (DF17)");
        QCOMPARE(lines.at(2).second, "KLM1023");
        reply.trace = std::make_shared<Trace>(Trace{0, 2e6, {0, 0}});
        const std::vector<double> marks = pulsesOf(reply).curves.at(1).x;
        QCOMPARE(marks.size(), 116U);
        CW_COMPARE_NEAR(marks[4], 8.25e-6, 1e-12);
        CW_COMPARE_NEAR(marks[5], 9.75e-6, 1e-12);

        // F1, A1, F2 and the special position pulse.
        reply = {.mode = Mode::ac, .code = 01000, .hasIdent = true, .trace = reply.trace};
        QCOMPARE(rawLine(reply), "*1000;");
        const std::vector<double> pulses = pulsesOf(reply).curves.at(1).x;
        QCOMPARE(pulses.size(), 4U);
        CW_COMPARE_NEAR(pulses[1] - pulses[0], 2.9e-6, 1e-12);
        CW_COMPARE_NEAR(pulses[2] - pulses[0], 20.3e-6, 1e-12);
        CW_COMPARE_NEAR(pulses[3] - pulses[2], 4.35e-6, 1e-12);
    }
};

CW_TEST_SUITE(MessageTest)
#include "message_test.moc"
