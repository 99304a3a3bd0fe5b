#include "core/transponder/engine/proof.hpp"
#include "core/transponder/engine/sifter.hpp"
#include "core/transponder/messages/parity.hpp"
#include "tests/core/transponder/engine/air.hpp"
#include "tests/support/suite.hpp"

#include <QFile>

#include <set>

using namespace cw;
using namespace cw::test;
using namespace cw::test::air;

namespace {

double yieldOf(const Air& air, Backend& backend) {
    return air.yield(receive(air.info, air.stored(), backend));
}

/// Square pulses that each sample averages, unlike the simulator's and the receiver's own model.
/// Each starts with a phase of its own.
void addIncoherent(const Reply& reply, double rate, std::span<Complex> samples) {
    std::vector<int> chips(preambleChips.begin(), preambleChips.end());
    for (int bit = 0; bit < 8 * reply.length; ++bit) {
        chips.push_back(17 + 2 * bit - (reply.bytes.at(bit / 8) >> (7 - bit % 8) & 1));
    }
    const Random random(reply.bytes[13], "phases");
    Complex carrier;
    for (int previous = -2; const int chip : chips) {
        if (std::exchange(previous, chip) != chip - 1) {
            carrier = std::polar(std::pow(10.0, reply.level / 20), twoPi * random.uniform(chip));
        }
        const double from = (reply.time + 0.5e-6 * chip) * rate + 0.5;
        const double to = from + 0.5e-6 * rate;
        for (auto n = static_cast<int>(from); n < to; ++n) {
            samples[n] += carrier * static_cast<float>(std::min<double>(to, n + 1) -
                                                       std::max<double>(from, n));
        }
    }
}

/// As if the `wrong` bits had been misread with that confidence, and all others were certain.
Hearing proven(const Reply& reply, const std::vector<int>& wrong, float confidence, int repair) {
    Hearing hearing{.bits = 8 * reply.length, .bytes = reply.bytes};
    std::vector<float> odds(hearing.bits, 30);
    for (const int bit : wrong) {
        hearing.bytes.at(bit / 8) ^= 0x80U >> bit % 8;
        odds.at(bit) = confidence;
    }
    prove(hearing, odds, repair);
    return hearing;
}

bool isAdmitted(Sifter& sifter, Reply reply, double time, Proof proof, std::uint32_t doubtful = 0) {
    reply.time = time;
    sifter.add({{reply, proof, doubtful}});
    std::vector<Reply> released;
    sifter.release(time + 1e-4, released);
    return !released.empty();
}

QByteArray contentOf(const char* name) {
    QFile file(dataFolder() / "transponder" / name);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

int missingFrom(std::multiset<QByteArray> ours, const char* list) {
    int missing = 0;
    for (const QByteArray& line : contentOf(list).trimmed().split('\n')) {
        missing += ours.extract(line).empty() ? 1 : 0;
    }
    return missing;
}

} // namespace

class ModeSTest : public QObject {
    Q_OBJECT
private slots:
    static void beatsTheBoundOnEnvelopeDetection() {
        // Comparing the two chips' moduli errs with the probability exp(-E / 2 N0) / 2 at best.
        Air air{{.rate = 6e6, .format = cs16}};
        for (int i = 0; i < 300; ++i) {
            air.replies.push_back(sent(squitter(i), slot(i), air.noise + 10));
        }
        const double bound = std::pow(1 - std::exp(-10.0 / 2) / 2, 112);
        for (const auto& backend : backends()) {
            CW_VERIFY_BELOW(bound + 0.05,
                            air.yield(receive(air.info, air.stored(), *backend, {.repair = 0})));
        }
    }

    static void readsPulsesThatFallBetweenSamples() {
        Air air{{.rate = 2e6, .format = cu8}};
        for (int i = 0; i < 200; ++i) {
            air.replies.push_back(sent(squitter(i), 300e-6 * (i + 1), air.noise + 16));
        }
        for (const auto& backend : backends()) {
            CW_VERIFY_BELOW(0.97, yieldOf(air, *backend));
        }
    }

    static void readsTranspondersWithoutASteadyCarrier() {
        for (const double rate : {2e6, 2.4e6, 8e6}) {
            Air air{{.rate = rate, .format = cs16}};
            std::vector<Complex> samples = air.samples(0.031);
            for (int i = 0; i < 100; ++i) {
                air.replies.push_back(sent(squitter(i), slot(i), -15));
                addIncoherent(air.replies.back().judged.reply, rate, samples);
            }
            CW_VERIFY_BELOW(0.95, air.yield(receive(air.info, storedAs(cs16, samples))));
        }
    }

    static void separatesOverlappingReplies() {
        for (const auto& [first, second] : {std::pair(-6, -15), {-15, -6}}) {
            Air air{{.rate = 2.4e6, .format = cu8}};
            for (int i = 0; i < 100; ++i) {
                air.replies.push_back(sent(squitter(2 * i), slot(i, 400e-6), first));
                air.replies.push_back(
                    sent(squitter(2 * i + 1), slot(i, 400e-6) + 2e-6 + 1.1e-6 * i, second));
            }
            for (const auto& backend : backends()) {
                const std::vector<Reply> heard = receive(air.info, air.stored(), *backend);
                CW_VERIFY_BELOW(0.95, air.yield(heard));
                QVERIFY(std::ranges::all_of(heard, &Reply::isGarbled));
            }
        }
    }

    static void tellsNeighboursFromRepliesThatBarelyOverlap() {
        for (const double delay : {117e-6, 121e-6}) {
            Air air{{.rate = 2.4e6, .format = cu8}};
            for (int i = 0; i < 50; ++i) {
                air.replies.push_back(sent(squitter(2 * i), slot(i, 400e-6), -8));
                air.replies.push_back(sent(squitter(2 * i + 1), slot(i, 400e-6) + delay, -10));
            }
            const std::vector<Reply> heard = receive(air.info, air.stored());
            CW_VERIFY_BELOW(0.95, air.yield(heard));
            CW_COMPARE_NEAR(std::ranges::count(heard, true, &Reply::isGarbled),
                            delay < 120e-6 ? 100 : 0, 6);
        }
    }

    static void readsThroughStrongerModeAcPulses() {
        Air air{{.rate = 6e6, .format = cs16}};
        for (int i = 0; i < 100; ++i) {
            air.replies.push_back(sent(squitter(i), slot(i), -18));
            air.replies.push_back(sent(encode::pulses(0), slot(i) + 10e-6 + 0.77e-6 * i, -6));
        }
        const auto heard = receive(air.info, air.stored(), *backends().front(), {.modeAc = false});
        CW_VERIFY_BELOW(0.8, 2 * air.yield(heard));
    }

    static void takesAnEchoForTheSameReply() {
        Air air{{.rate = 4e6, .format = cs16}};
        air.replies = {sent(squitter(0), 100e-6, -6), sent(squitter(0), 117.3e-6, -16),
                       sent(squitter(0), 300e-6, -6)};
        QCOMPARE(yieldOf(air, *backends().front()), 2.0 / 3);
    }

    static void believesOverlaidAddressesOnlyOnceConfirmed() {
        constexpr std::uint32_t icao = 0x3c6444;
        const std::array overlaid{encode::airToAir(icao, 9000), encode::altitude(icao, 9000),
                                  encode::identity(icao, 01000),
                                  encode::altitudeWithCallsign(icao, 9000, "DLH4"),
                                  encode::identityWithCallsign(icao, 01000, "DLH4")};
        Air air{{.rate = 2e6, .format = cu8}};
        for (int i = 0; i < 11; ++i) {
            air.replies.push_back(
                sent(i == 5 ? encode::allCall(icao) : overlaid.at(i % 6), slot(i), -10));
        }
        const std::vector<std::byte> stored = air.stored();
        air.replies.erase(air.replies.begin(), air.replies.begin() + 5);
        const std::vector<Reply> heard = receive(air.info, stored);
        QCOMPARE(air.yield(heard), 1.0);
        QCOMPARE(std::ranges::count(heard, icao, &Reply::icao), 6);
    }

    static void repairsOnlyDoubtfulBits() {
        const Reply reply = squitter(0);
        for (int bit = 1; bit < 112; ++bit) {
            const Hearing mended = proven(reply, {bit}, 1, 1);
            QVERIFY(mended.bytes == reply.bytes && mended.repairedBits == 1 &&
                    mended.proof == Proof::sufficient);
            QCOMPARE(mended.address, reply.icao);
        }
        QCOMPARE(proven(reply, {}, 1, 1).proof, Proof::confirms);
        QCOMPARE(proven(reply, {40}, 9, 1).proof, Proof::none);
        QCOMPARE(proven(reply, {40}, 1, 0).proof, Proof::none);
        QCOMPARE(proven(reply, {40, 77}, 1, 1).proof, Proof::none);
        QCOMPARE(proven(reply, {40, 77}, 1, 2).proof, Proof::needsAddress);
        QCOMPARE(proven(reply, {40, 77, 90}, 1, 2).proof, Proof::none);
        QCOMPARE(proven(encode::allCall(0x3c6444), {20}, 1, 1).proof, Proof::needsAddress);
        QCOMPARE(proven(encode::altitude(0x3c6444, 9000), {20}, 1, 2).repairedBits, 0);
    }

    static void tellsInterrogatorCodesFromErrors() {
        const Reply reply = encode::allCall(0x3c6444);
        const Hearing coded = proven(reply, {52, 55}, 30, 1);
        QCOMPARE(coded.proof, Proof::confirms);
        QCOMPARE(syndromeOf(std::span(coded.bytes).first(7)), 9U);
        QCOMPARE(proven(reply, {55}, 2, 1).proof, Proof::none);
        QCOMPARE(proven(reply, {49, 50}, 30, 1).proof, Proof::none);
    }

    static void doesNotMistakeAnAircraftForItsSister() {
        Sifter sifter;
        isAdmitted(sifter, encode::allCall(0x3c6444), 0, Proof::confirms);
        isAdmitted(sifter, encode::allCall(0x3c6445), 1, Proof::confirms);
        const Hearing misread = proven(encode::altitude(0x3c6444, 9000), {55}, 2, 1);
        QCOMPARE(misread.address, 0x3c6445U);
        const Reply reply = encode::altitude(misread.address, 9000);
        QVERIFY(!isAdmitted(sifter, reply, 2, misread.proof, misread.doubtfulAddress));
        QVERIFY(isAdmitted(sifter, reply, 3, misread.proof, 0x10));
    }

    static void believesAGarbledCodeOnlyIfItIsKnown() {
        Sifter sifter;
        Reply clean = encode::allCall(0x3c6444);
        clean.bytes[6] ^= 4;
        Reply garbled = clean;
        garbled.isGarbled = true;
        QVERIFY(!isAdmitted(sifter, garbled, 0, Proof::confirms));
        QVERIFY(isAdmitted(sifter, clean, 1, Proof::confirms));
        QVERIFY(isAdmitted(sifter, garbled, 2, Proof::confirms));
    }

    static void forgetsAddresses() {
        Sifter sifter;
        const Reply overlaid = encode::altitude(1, 9000);
        QVERIFY(isAdmitted(sifter, encode::allCall(1), 0, Proof::sufficient));
        QVERIFY(!isAdmitted(sifter, overlaid, 1, Proof::needsAddress));
        QVERIFY(isAdmitted(sifter, encode::allCall(1), 2, Proof::confirms));
        QVERIFY(isAdmitted(sifter, overlaid, 61, Proof::needsAddress));
        QVERIFY(!isAdmitted(sifter, overlaid, 63, Proof::needsAddress));
        for (std::uint32_t icao = 1; icao <= Sifter::mostAddresses + 1; ++icao) {
            isAdmitted(sifter, encode::allCall(icao), 100 + 1e-3 * icao, Proof::confirms);
        }
        QVERIFY(!isAdmitted(sifter, overlaid, 110, Proof::needsAddress));
        QVERIFY(isAdmitted(sifter, encode::altitude(2, 9000), 111, Proof::needsAddress));
    }

    static void hearsMoreThanOtherDecodersInARecording() {
        CW_REQUIRE_DATA();
        const QByteArray recording = contentOf("modes1.bin");
        onEveryTarget([&](const auto& backend) {
            std::multiset<QByteArray> ours;
            for (const Reply& reply : receive({.rate = 2e6, .format = cu8},
                                              std::as_bytes(std::span(recording)), *backend)) {
                if (reply.mode == Mode::s) {
                    QCOMPARE(reply.icao, 0x4d2023U);
                    ours.insert(
                        QByteArray(reinterpret_cast<const char*>(reply.bytes.data()), reply.length)
                            .toHex());
                }
            }
            CW_VERIFY_BELOW(380U, ours.size());
            QCOMPARE(missingFrom(ours, "modes1.antirez-default.txt"), 0);
            CW_VERIFY_BELOW(missingFrom(ours, "modes1.resampled.readsb.txt"), 6);
        });
    }
};

CW_TEST_SUITE(ModeSTest)
#include "mode_s_test.moc"
