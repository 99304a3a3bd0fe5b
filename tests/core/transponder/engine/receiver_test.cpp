#include "core/cpu/cpu_backend.hpp"
#include "tests/core/transponder/engine/air.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::test;
using namespace cw::test::air;

namespace {

/// Squitters and Mode A/C replies in turn, 25 dB above the noise.
Air mixed(const SignalInfo& info, int count) {
    Air air{info};
    for (int i = 0; i < count; ++i) {
        const Reply reply =
            i % 2 == 0 ? squitter(i) : encode::pulses(static_cast<std::uint16_t>(i * 37 % 4096));
        air.replies.push_back(sent(reply, slot(i), -10));
    }
    return air;
}

void checkHeard(const Air& air, std::span<const Reply> heard) {
    QCOMPARE(air.yield(heard), 1.0);
    for (const Reply& reply : heard) {
        if (const Reply* truth = air.truthOf(reply); reply.mode == Mode::s) {
            CW_COMPARE_NEAR(reply.time, truth->time, air.info.rate < 2.4e6 ? 50e-9 : 25e-9);
            CW_COMPARE_NEAR(reply.level, truth->level, 1.2);
            QCOMPARE(reply.icao, truth->icao);
            QVERIFY(!reply.isGarbled);
        }
    }
}

bool areSame(const Reply& a, const Reply& b) {
    return a.time == b.time && a.bytes == b.bytes && a.code == b.code && a.level == b.level &&
           a.snr == b.snr;
}

} // namespace

class ReceiverTest : public QObject {
    Q_OBJECT
private slots:
    static void takesAnyRateAndOffset_data() {
        QTest::addColumn<double>("rate");
        QTest::addColumn<double>("offset");
        for (const auto& [rate, offset] : {std::pair(2.0, 0.0),
                                           {2.048, 0},
                                           {2.4, 0},
                                           {3.2, 0.4},
                                           {4.5, 0},
                                           {6, -1.5},
                                           {9.99, 0},
                                           {10, 2.5},
                                           {17.3, 0},
                                           {20, -6},
                                           {56, 19.1},
                                           {100, -31}}) {
            QTest::addRow("%g MS/s", rate) << rate * 1e6 << offset * 1e6;
        }
    }

    static void takesAnyRateAndOffset() {
        QFETCH(const double, rate);
        QFETCH(const double, offset);
        const Air air = mixed({.rate = rate, .format = cs16, .offset = offset}, 32);
        const std::vector<std::byte> stored = air.stored();
        onEveryTarget(
            [&](const auto& backend) { checkHeard(air, receive(air.info, stored, *backend)); });
    }

    static void takesEveryFormat() {
        for (const auto& [number, width] : {std::pair(Number::unsignedInteger, 1U),
                                            {Number::signedInteger, 1},
                                            {Number::unsignedInteger, 2},
                                            {Number::signedInteger, 2},
                                            {Number::signedInteger, 4},
                                            {Number::floating, 4},
                                            {Number::floating, 8}}) {
            for (const auto& [order, rate] : {std::pair(std::endian::little, 2.4e6),
                                              {std::endian::big, 2.4e6},
                                              {std::endian::little, 12e6}}) {
                const Air air =
                    mixed({.rate = rate, .format = {number, width, true, order, true}}, 6);
                const std::vector<std::byte> stored = air.stored();
                onEveryTarget([&](const auto& backend) {
                    checkHeard(air, receive(air.info, stored, *backend));
                });
            }
        }
    }

    static void seesThroughDcOffsetsAndBadNumbers() {
        for (const auto& [rate, offset] : {std::pair(2.4e6, 0.0), {6e6, 1e6}, {20e6, -1e6}}) {
            const Air air = mixed({.rate = rate, .format = {}, .offset = offset}, 30);
            std::vector<Complex> samples = air.samples(0);
            for (Complex& sample : samples) {
                sample += Complex(0.3F, -0.2F);
            }
            samples[10] = NAN;
            samples[20] = {1e30F, -INFINITY};
            for (const auto& backend : backends()) {
                checkHeard(air, receive(air.info, std::as_bytes(std::span(samples)), *backend));
            }
        }
    }

    static void takesFloatsOfAnyScale() {
        Air air = mixed({.rate = 2.4e6, .channels = 3, .format = {}}, 30);
        for (TrueReply& reply : air.replies) {
            reply.gains = {1, -0.4, 0.5};
        }
        for (const float scale : {1e-12F, 1e12F}) {
            std::vector<Complex> samples = air.samples(0);
            for (Complex& sample : samples) {
                sample *= scale;
            }
            for (const auto& backend : backends()) {
                const auto heard = receive(air.info, std::as_bytes(std::span(samples)), *backend);
                QCOMPARE(air.yield(heard), 1.0);
                for (const Reply& reply : heard) {
                    CW_COMPARE_NEAR(reply.monopulse, -0.4, 0.1);
                }
            }
        }
    }

    static void hearsRepliesAtTheVeryEnds() {
        Air air{{.rate = 2.4e6, .format = cu8}};
        air.replies = {sent(squitter(0), 0.3e-6, -10), sent(squitter(1), 200e-6, -10)};
        for (const auto& backend : backends()) {
            checkHeard(air, receive(air.info, air.stored(320.5e-6), *backend));
            QVERIFY(receive(air.info, {}, *backend).empty());
        }
    }

    static void givesEachReplyOnceAtTheEdgesOfFrames() {
        // At this rate a frame lasts exactly 4 ms.
        Air air{{.rate = 2e6, .format = cu8}};
        for (int i = 0; i < 120; ++i) {
            const double time = 4e-3 * (i + 1) + 0.025e-6 * (i - 60);
            air.replies.push_back(
                sent(i % 2 == 0 ? squitter(i) : encode::pulses(01234), time, -10));
        }
        for (const auto& backend : backends()) {
            checkHeard(air, receive(air.info, air.stored(), *backend));
        }
    }

    static void doesNotDependOnBlocksOrThreads() {
        for (const double rate : {2.4e6, 11e6}) {
            Air air{{.rate = rate, .format = cu8}};
            for (int i = 0; i < 400; ++i) {
                const Reply reply = i % 3 == 0 ? encode::pulses(07700) : squitter(i);
                air.replies.push_back(sent(reply, slot(i, 95e-6), -26 + i * 7 % 17));
            }
            const std::vector<std::byte> stored = air.stored();
            const std::vector<Reply> alone = receive(air.info, stored, *cpu::open(1));
            CW_VERIFY_BELOW(100U, alone.size());
            QVERIFY(std::ranges::is_sorted(alone, {}, &Reply::time));
            QVERIFY(std::ranges::equal(receive(air.info, stored, *cpu::open(0)), alone, areSame));
            for (const auto& backend : backends()) {
                const std::vector<Reply> whole = receive(air.info, stored, *backend);
                CW_COMPARE_NEAR(std::ssize(whole), std::ssize(alone), 4);
                for (const std::size_t most : {1, 4099, 50001}) {
                    QVERIFY(std::ranges::equal(receive(air.info, stored, *backend, {}, most), whole,
                                               areSame));
                }
            }
        }
    }

    static void answersWithinFiveMilliseconds() {
        const Air air = mixed({.rate = 2e6, .format = cu8}, 100);
        const auto signal = air.signal(0.04);
        Receiver receiver(air.info, {}, *backends().front(), 0);
        std::size_t taken = 0;
        std::size_t heard = 0;
        while (const std::size_t count = signal->read(receiver.input().first(512))) {
            taken += count;
            for (const Reply& reply : receiver.push(count)) {
                CW_VERIFY_BELOW(static_cast<double>(taken) / 2e6 - reply.time, 5e-3);
                ++heard;
            }
        }
        QCOMPARE(heard, air.replies.size());
    }

    static void measuresThreeChannels() {
        for (const double rate : {4e6, 16e6}) {
            Air air = mixed({.rate = rate, .channels = 3, .format = cs16, .offset = 0.5e6}, 20);
            for (TrueReply& reply : air.replies) {
                reply.gains = {1, -0.4, 0.5};
            }
            onEveryTarget([&](const auto& backend) {
                const std::vector<Reply> heard = receive(air.info, air.stored(), *backend);
                checkHeard(air, heard);
                for (const Reply& reply : heard) {
                    CW_COMPARE_NEAR(reply.monopulse, -0.4, 0.08);
                    CW_COMPARE_NEAR(reply.control, -6, 1.5);
                }
            });
        }
    }

    static void keepsTracesAndModesAsAsked() {
        const Air air = mixed({.rate = 8e6, .format = cs16}, 2);
        const std::vector<std::byte> stored = air.stored();
        for (const auto& backend : backends()) {
            for (const Reply& reply :
                 receive(air.info, stored, *backend, {.traces = Traces::all})) {
                const auto levelAt = [&](double time) {
                    return reply.trace->levels.at(
                        std::lround((time - reply.trace->start) * reply.trace->rate));
                };
                CW_COMPARE_NEAR(levelAt(0.25e-6), -10, 3);
                CW_VERIFY_BELOW(levelAt(-1e-6), -19);
            }
            const std::vector<Reply> onlyS = receive(air.info, stored, *backend, {.modeAc = false});
            QVERIFY(onlyS.size() == 1 && onlyS[0].mode == Mode::s && !onlyS[0].trace);
            const std::vector<Reply> onlyAc = receive(air.info, stored, *backend, {.modeS = false});
            QVERIFY(onlyAc.size() == 1 && onlyAc[0].mode == Mode::ac);
        }
    }

    static void measuresTheNoiseUnderDenseTraffic() {
        Air air{{.rate = 2.4e6, .format = cs16}};
        for (int i = 0; i < 100; ++i) {
            air.replies.push_back(sent(squitter(i), slot(i, 145e-6), -10));
        }
        for (const auto& backend : backends()) {
            Receiver receiver(air.info, {}, *backend, 0);
            const std::vector<std::byte> stored = air.stored();
            std::ranges::copy(stored, receiver.input().begin());
            receiver.push(stored.size() / air.info.sampleBytes());
            CW_COMPARE_NEAR(receiver.noiseLevel(), air.noise + toDecibels(1.2), 0.6);
        }
    }

    static void hearsNothingInNoise_data() {
        QTest::addColumn<double>("rate");
        QTest::addColumn<double>("noise");
        QTest::addColumn<double>("seconds");
        QTest::newRow("a minute") << 2e6 << -30.0 << 60.0;
        QTest::newRow("below one count") << 2.4e6 << -52.0 << 3.0;
        QTest::newRow("clipped") << 2.4e6 << -1.0 << 3.0;
        QTest::newRow("wide") << 8e6 << -30.0 << 1.0;
        QTest::newRow("decimated") << 20e6 << -30.0 << 0.5;
    }

    static void hearsNothingInNoise() {
        QFETCH(const double, rate);
        QFETCH(const double, noise);
        QFETCH(const double, seconds);
        // Addresses that have been heard open the way to the formats with the weakest proof.
        Air air{{.rate = rate, .format = cu8}, noise};
        for (int i = 0; i < 8 && noise < -20; ++i) {
            air.replies.push_back(sent(squitter(i), slot(i), -10));
        }
        for (const auto& backend : backends()) {
            const auto signal = air.signal(seconds);
            Receiver receiver(air.info, {}, *backend, 0);
            std::vector<Reply> heard;
            while (const std::size_t count = signal->read(receiver.input())) {
                append(heard, receiver.push(count));
            }
            append(heard, receiver.drain());
            QCOMPARE(heard.size(), air.replies.size());
        }
    }

    static void followsStepsInTheGainAndSilence() {
        Air air{{.rate = 2.4e6, .format = {}}, -25};
        constexpr double step = 2.5e-3;
        for (int i = 0; i < 400; i += 4) {
            air.replies.push_back(sent(squitter(i), step * (i + 0.5), -5));
        }
        std::vector<Complex> samples = air.samples(400 * step);
        for (std::size_t i = 0; i < samples.size(); ++i) {
            constexpr std::array gains{1.0F, 0.0F, 0.5F, 0.01F, 0.03F, 1.0F, 0.1F, 0.0F};
            const float gain = gains.at(i / 6000 % gains.size());
            samples[i] = gain * (samples[i] + 0.05F);
        }
        for (const auto& backend : backends()) {
            QCOMPARE(air.yield(receive(air.info, std::as_bytes(std::span(samples)), *backend)),
                     1.0);
        }
    }

    static void refusesWhatItCannotReceive() {
        const auto refusalOf = [](const SignalInfo& info, std::size_t memory = 0) {
            return refusal([&] { const Receiver receiver(info, {}, *backends().front(), memory); });
        };
        CW_VERIFY_CONTAINS(refusalOf({.rate = 1e6, .format = cu8}), "from 2 to 1000 MS/s");
        CW_VERIFY_CONTAINS(refusalOf({.rate = NAN, .format = cu8}), "from 2 to 1000 MS/s");
        CW_VERIFY_CONTAINS(refusalOf({.rate = 2e6, .channels = 2, .format = cu8}), "2 channels");
        CW_VERIFY_CONTAINS(refusalOf({.rate = 2e6, .format = cu8, .offset = 1e6}), "offset");
        CW_VERIFY_CONTAINS(refusalOf({.rate = 1e8, .format = cu8}, 100000), "memory");
    }
};

CW_TEST_SUITE(ReceiverTest)
#include "receiver_test.moc"
