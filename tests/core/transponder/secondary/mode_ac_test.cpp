#include "core/transponder/secondary/mode_ac.hpp"

#include "core/transponder/messages/codes.hpp"
#include "core/transponder/model/simulation.hpp"
#include "tests/core/transponder/secondary/drawn_replies.hpp"
#include "tests/support/suite.hpp"

#include <QFile>

using namespace cw;
using namespace cw::transponder;
using namespace cw::transponder::secondary_test;

namespace {

constexpr double apart = 200e-6;
const SignalInfo recordingInfo{
    .rate = 2e6,
    .format = {.number = SampleFormat::Number::unsignedInteger, .width = 1, .fullScale = true}};

/// Calls `draw` at that many times, with room between them.
template <class Draw>
Drawing drawn(double rate, int count, Draw draw, int channels = 1) {
    Drawing drawing(rate, (count + 2) * apart, channels);
    for (int i = 0; i < count; ++i) {
        draw(drawing, (i + 1) * apart + drawing.between(0, 1e-6));
    }
    return drawing;
}

/// The second of each pair begins in one of the first's slots, `off` seconds from its middle.
Drawing pairsOf(double rate, double off, double weaker, double jitter = 0) {
    return drawn(rate, 300, [&](Drawing& d, double time) {
        const double delay = 1.45e-6 * std::floor(d.between(1, 14)) + off;
        const bool isFirstWeaker = d.between(0, 1) < 0.5;
        for (const bool isFirst : {true, false}) {
            d.add({.time = time + (isFirst ? 0 : delay),
                   .code = d.anyCode(),
                   .snr = isFirst == isFirstWeaker ? 32 - weaker : 32,
                   .frequency = d.between(-2e5, 2e5),
                   .jitter = jitter});
        }
    });
}

void addRates() {
    QTest::addColumn<double>("rate");
    for (const double rate : {2e6, 2.4e6, 5e6, 9.9e6}) {
        QTest::addRow("%g", rate) << rate;
    }
}

QByteArray recording() {
    QFile file(test::dataFolder() / "transponder/modes1.bin");
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

bool isTheRecordedAircraft(const Reply& reply) {
    const int feet = gillhamFeet(reply.code).value_or(0);
    return reply.code == 0112 || (feet >= 20'000 && feet <= 24'400);
}

} // namespace

class ModeAcTest : public QObject {
    Q_OBJECT

private slots:
    static void readsCodesTimesAndLevels_data() { addRates(); }
    static void readsCodesTimesAndLevels() {
        QFETCH(const double, rate);
        const Drawing drawing = drawn(rate, 500, [](Drawing& d, double time) {
            d.add({.time = time, .code = d.anyCode(), .hasIdent = d.between(0, 1) < 0.5});
        });
        const std::vector<Reply> replies = drawing.heard();
        QCOMPARE(replies.size(), 500U);
        for (const Reply& reply : replies) {
            const Sent* sent = drawing.sourceOf(reply);
            QVERIFY(sent != nullptr);
            QCOMPARE(reply.hasIdent, sent->hasIdent);
            QVERIFY(!reply.isGarbled);
            CW_COMPARE_NEAR(reply.time, sent->time, 0.15 / rate);
            // A sample's mean passes less of a short pulse than a sharp filter does.
            CW_COMPARE_NEAR(reply.level, 30 + 2 * toDecibels(Drawing::unit), 2);
        }
    }

    static void allowsTheStandardsTolerances_data() { addRates(); }
    static void allowsTheStandardsTolerances() {
        QFETCH(const double, rate);
        const auto [right, wrong] =
            drawn(rate, 500, [&](Drawing& d, double time) {
                d.add({.time = time,
                       .code = d.anyCode(),
                       .frequency = d.between(-1, 1) * std::min(3e6, 0.35 * rate),
                       .width = d.between(0.35e-6, 0.55e-6),
                       .jitter = 0.1e-6});
            }).score();
        CW_VERIFY_BELOW(0.95, right);
        QCOMPARE(wrong, 0.0);
    }

    static void givesNoCodeRatherThanAWrongOne_data() { addRates(); }
    static void givesNoCodeRatherThanAWrongOne() {
        QFETCH(const double, rate);
        const auto scoreAt = [&](double snr) {
            return drawn(rate, 500,
                         [&](Drawing& d, double time) {
                             d.add({.time = time, .code = d.anyCode(), .snr = snr});
                         })
                .score();
        };
        for (const double snr : {11.0, 14.0, 17.0}) {
            CW_VERIFY_BELOW(scoreAt(snr).wrong, 0.01);
        }
        CW_VERIFY_BELOW(0.95, scoreAt(21).right);
    }

    static void separatesOverlappingReplies_data() {
        QTest::addColumn<double>("rate");
        QTest::addColumn<double>("off");
        QTest::addColumn<double>("weaker");
        QTest::addColumn<double>("jitter");
        QTest::addColumn<double>("least");
        QTest::newRow("interleaved") << 8e6 << 0.725e-6 << 6.0 << 0.0 << 0.98;
        QTest::newRow("interleaved, any phases") << 8e6 << 0.725e-6 << 0.0 << 5e-8 << 0.98;
        QTest::newRow("interleaved, blurred") << 2.4e6 << 0.725e-6 << 0.0 << 0.0 << 0.9;
        QTest::newRow("touching") << 8e6 << 0.3e-6 << 0.0 << 0.0 << 0.85;
        QTest::newRow("touching, blurred") << 2e6 << 0.35e-6 << 0.0 << 0.0 << 0.6;
        // In about half of these, some slot has the two in nearly equal or opposite phase.
        QTest::newRow("synchronous") << 8e6 << 0.0 << 0.0 << 0.0 << 0.4;
        QTest::newRow("synchronous, unequal") << 8e6 << 0.0 << 6.0 << 0.0 << 0.85;
        QTest::newRow("synchronous, blurred") << 2.4e6 << 0.0 << 6.0 << 0.0 << 0.6;
    }
    static void separatesOverlappingReplies() {
        QFETCH(const double, rate);
        QFETCH(const double, off);
        QFETCH(const double, weaker);
        QFETCH(const double, jitter);
        QFETCH(const double, least);
        const auto [right, wrong] = pairsOf(rate, off, weaker, jitter).score();
        CW_VERIFY_BELOW(least, right);
        CW_VERIFY_BELOW(wrong, 0.01);
    }

    static void refusesGarbleThatNothingSeparates() {
        CW_VERIFY_BELOW(pairsOf(8e6, 0, 0, 1e-9).score().wrong, 0.02);
    }

    static void findsNoPhantomBetweenReplies_data() { addRates(); }
    static void findsNoPhantomBetweenReplies() {
        QFETCH(const double, rate);
        const auto [right, wrong] =
            drawn(rate, 200, [](Drawing& d, double time) {
                for (int i = 0; i < 3; ++i, time += 1.45e-6 * std::floor(d.between(19, 29))) {
                    d.add({.time = time, .code = d.anyCode()});
                }
            }).score();
        CW_VERIFY_BELOW(0.98, right);
        QCOMPARE(wrong, 0.0);
    }

    static void findsNoneInOtherPulses_data() { addRates(); }
    static void findsNoneInOtherPulses() {
        QFETCH(const double, rate);
        // With random bits, so that no parity holds.
        const auto modeS = [](Drawing& d, double time) {
            const Sent like{.snr = d.between(10, 45), .frequency = d.between(-3e5, 3e5)};
            for (const double start : {0.0, 1e-6, 3.5e-6, 4.5e-6}) {
                d.addPulse(like, time + start, 0.5e-6, 0);
            }
            const int bits = d.between(0, 1) < 0.5 ? 56 : 112;
            for (int bit = 0; bit < bits; ++bit) {
                d.addPulse(like, time + 1e-6 * (8 + bit + std::floor(d.between(0, 2)) / 2), 0.5e-6,
                           0);
            }
        };
        const auto distanceMeasuring = [](Drawing& d, double time) {
            const Sent like{.snr = d.between(10, 45)};
            for (const double start : {0.0, 12e-6, 20.3e-6, 32.3e-6}) {
                d.addPulse(like, time + start, 3.5e-6, 0);
            }
        };
        QCOMPARE(drawn(rate, 500, modeS).heard().size(), 0U);
        QCOMPARE(drawn(rate, 500, distanceMeasuring).heard().size(), 0U);
    }

    static void findsNoneInNoise() {
        Simulation simulation;
        simulation.signal = {.rate = 2e6, .format = {}, .samples = 20'000'000};
        QCOMPARE(heardIn(*simulateSignal(simulation)).size(), 0U);
        // So the threshold is what keeps them out.
        simulation.signal.samples = 2'000'000;
        QVERIFY(!heardIn(*simulateSignal(simulation), {.modeAcSnr = 9}).empty());
    }

    static void measuresMonopulseToTheLimitOfNoise() {
        constexpr double ratio = 0.6;
        const std::vector<Reply> replies = drawn(
                                               8e6, 500,
                                               [](Drawing& d, double time) {
                                                   d.add({.time = time,
                                                          .code = 07700,
                                                          .snr = 25,
                                                          .monopulse = ratio,
                                                          .control = -0.25});
                                               },
                                               3)
                                               .heard();
        QCOMPARE(replies.size(), 500U);
        double squares = 0;
        for (const Reply& reply : replies) {
            squares += std::pow(reply.monopulse - ratio, 2) / 500;
            CW_COMPARE_NEAR(reply.control, 2 * toDecibels(0.25), 3);
        }
        const double energy = 8 * fromDecibels(25) * 0.45e-6 * 2e6;
        CW_COMPARE_NEAR(std::sqrt(squares / ((1 + ratio * ratio) / (2 * energy))), 1.05, 0.15);
    }

    static void leavesGarbledPulsesOutOfMonopulse() {
        const Drawing drawing = drawn(
            8e6, 200,
            [](Drawing& d, double time) {
                d.add({.time = time, .code = 07777, .snr = 40, .monopulse = 0.5});
                d.add({.time = time + 1.45e-6 * 8,
                       .code = d.anyCode(),
                       .snr = 34,
                       .frequency = d.between(-2e5, 2e5),
                       .monopulse = -1,
                       .control = 3});
            },
            3);
        int count = 0;
        for (const Reply& reply : drawing.heard()) {
            if (reply.code == 07777) {
                CW_COMPARE_NEAR(reply.monopulse, 0.5, 0.02);
                CW_VERIFY_BELOW(reply.control, -30);
                ++count;
            }
        }
        CW_VERIFY_BELOW(180, count);
    }

    static void readsAtTheEndsOfTheVideo() {
        // Pulses of one sample, with no margin on either side.
        std::vector<Complex> samples(42);
        samples.front() = samples.back() = 1;
        const Video video{.start = 7, .rate = 41 / 20.3e-6, .sum = samples, .noise = 1e-4F};
        const std::vector<Reply> replies = readModeAc(video, std::array{7 - 0.2e-6}, {}, 0);
        QCOMPARE(replies.size(), 1U);
        CW_COMPARE_NEAR(replies[0].time, 7 - 0.225e-6, 2e-8);
    }

    static void readsARecording() {
        CW_REQUIRE_DATA();
        const QByteArray bytes = recording();
        std::vector<Reply> replies = heardIn(recordingInfo, std::as_bytes(std::span(bytes)));
        std::erase_if(replies, [](const Reply& reply) { return reply.mode == Mode::s; });
        // dump1090-fa reports 178.
        CW_VERIFY_BELOW(1300, std::ranges::count(replies, 0112, &Reply::code));
        const auto right = std::ranges::count_if(replies, isTheRecordedAircraft);
        CW_VERIFY_BELOW(2500, right);
        CW_VERIFY_BELOW(std::ssize(replies) - right, 8);
    }

    static void separatesRecordedReplies() {
        CW_REQUIRE_DATA();
        const QByteArray bytes = recording();
        std::vector<Reply> plain = heardIn(recordingInfo, std::as_bytes(std::span(bytes)));
        std::erase_if(plain, [](const Reply& reply) {
            return reply.mode == Mode::s || reply.isGarbled || reply.level < -12 ||
                   reply.level > -4;
        });
        constexpr std::size_t pairs = 400;
        constexpr std::size_t room = 400;
        QVERIFY(plain.size() > 2 * pairs);
        std::vector<Complex> recorded(static_cast<std::size_t>(bytes.size() / 2));
        convertSamples(Conversion(recordingInfo.format), bytes.data(), recorded);
        std::vector<Complex> sum((pairs + 2) * room);
        std::mt19937 random(1);
        std::normal_distribution<float> noise(0, 0.008F);
        std::ranges::generate(sum, [&] { return Complex{noise(random), noise(random)}; });
        for (std::size_t i = 0; i < 2 * pairs; ++i) {
            const auto from = static_cast<std::size_t>(plain[i].time * 2e6) - 3;
            const std::size_t to = (i / 2 + 1) * room + i % 2 * (3 + random() % 36);
            for (std::size_t k = 0; k < 50; ++k) {
                sum[to + k] += recorded[from + k];
            }
        }
        const std::vector<Reply> replies =
            heardIn({.rate = 2e6, .format = {}}, std::as_bytes(std::span(sum)));
        const auto right = std::ranges::count_if(replies, [&](const Reply& reply) {
            const std::size_t pair = static_cast<std::size_t>(reply.time * 2e6) / room - 1;
            return reply.code == plain.at(2 * pair).code ||
                   reply.code == plain.at(2 * pair + 1).code;
        });
        // The cuts in the recording took the start of many first pulses, which spoils their timing.
        CW_VERIFY_BELOW(0.6 * 2 * pairs, right);
        CW_VERIFY_BELOW(std::ssize(replies) - right, 0.02 * 2 * pairs);
    }
};

CW_TEST_SUITE(ModeAcTest)
#include "mode_ac_test.moc"
