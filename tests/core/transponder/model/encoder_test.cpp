#include "core/transponder/messages/codes.hpp"
#include "core/transponder/messages/parity.hpp"
#include "core/transponder/model/encoder.hpp"
#include "tests/support/suite.hpp"

using namespace cw::transponder;

namespace {

QByteArray hexOf(const Reply& reply) {
    return QByteArray(reinterpret_cast<const char*>(reply.bytes.data()), reply.length).toHex();
}

/// Bits count from 1, as in the standard.
unsigned bitsOf(const Reply& reply, int first, int count) {
    unsigned value = 0;
    for (int bit = first - 1; bit < first - 1 + count; ++bit) {
        value = value << 1U | (reply.bytes.at(bit / 8) >> (7 - bit % 8) & 1U);
    }
    return value;
}

} // namespace

/// The whole messages are the worked examples of Junzi Sun's "The 1090 Megahertz Riddle".
class EncoderTest : public QObject {
    Q_OBJECT

private slots:
    static void givesThePublishedIdentification() {
        QCOMPARE(hexOf(encode::identification(0x4840d6, "KLM1023")),
                 "8d4840d6202cc371c32ce0576098");
    }

    static void givesThePublishedPositions() {
        QCOMPARE(hexOf(encode::position(0x40621d, 52.25720, 3.91937, 38'000 * foot, false)),
                 "8d40621d58c382d690c8ac2863a7");
        QCOMPARE(hexOf(encode::position(0x40621d, 52.26578, 3.93891, 38'000 * foot, true)),
                 "8d40621d58c386435cc412692ad6");
    }

    static void countsZonesUpwardsInTheSouthAndWest() {
        // 4.5 degrees into the zone from -6, and a quarter into the last of 59.
        const Reply reply = encode::position(1, -1.5, -0.75 * 360 / 59, 0, false);
        QCOMPARE(bitsOf(reply, 55, 17), 3U << 15U);
        QCOMPARE(bitsOf(reply, 72, 17), 1U << 15U);
    }

    /// 8d485020994409940838175b284f, which differs in its intent, source and difference of heights.
    static void givesThePublishedVelocity() {
        const Reply reply = encode::velocity(0x485020, -8 * knot, -159 * knot, -832 * foot / 60);
        QCOMPARE(hexOf(reply).left(10), "8d48502099");
        QCOMPARE(bitsOf(reply, 46, 22), 0x44099408U >> 5U & 0x3fffffU);
        QCOMPARE(bitsOf(reply, 69, 10), 0x0838U >> 2U);
        QCOMPARE(syndromeOf(reply.message()), 0U);
    }

    static void countsInFourKnotsBeyondTheSpeedOfSound() {
        const Reply reply = encode::velocity(1, 1200 * knot, 0, 0);
        QCOMPARE(bitsOf(reply, 38, 3), 2U);
        QCOMPARE(bitsOf(reply, 46, 11), 301U);
    }

    static void givesThePublishedSurveillanceCodes() {
        // 2000171806a983, and 2a00516d492b80 without its X, which is no part of the code
        QCOMPARE(hexOf(encode::altitude(1, 36'000 * foot)).left(8), "20001718");
        QCOMPARE(bitsOf(encode::identity(1, 0356), 20, 13), 0x516dU & 0x1fbfU);
        // a000083e202cc371c31de0aa1ccf
        QCOMPARE(hexOf(encode::altitudeWithCallsign(0x484163, 12'550 * foot, "KLM1017")),
                 "a000083e202cc371c31de0aa1ccf");
    }

    static void overlaysTheAddressOnlyWhereItIsNotSent() {
        for (const Reply& reply : {encode::airToAir(0xabcdef, 1000), encode::identity(0xabcdef, 07),
                                   encode::identityWithCallsign(0xabcdef, 07, "A")}) {
            QCOMPARE(syndromeOf(reply.message()), 0xabcdefU);
        }
        QCOMPARE(hexOf(encode::allCall(0x4d2023)), "5d4d20237a55a6");
    }

    static void turnsToGillhamAboveItsSteps() {
        const auto code =
            static_cast<std::uint16_t>(bitsOf(encode::altitude(1, 60e3 * foot), 20, 13));
        QCOMPARE(gillhamFeet(codeOfPulses(code)), 60'000);
    }
};

CW_TEST_SUITE(EncoderTest)
#include "encoder_test.moc"
