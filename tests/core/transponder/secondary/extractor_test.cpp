#include "core/transponder/secondary/extractor.hpp"

#include "core/base/numbers.hpp"
#include "core/transponder/messages/codes.hpp"
#include "core/transponder/model/simulation.hpp"
#include "tests/core/transponder/secondary/heard.hpp"
#include "tests/support/suite.hpp"

#include <random>

using namespace cw;
using namespace cw::transponder;
using namespace cw::transponder::secondary_test;

namespace {

SimulatedAircraft aircraftAt(double range, double degrees, std::uint16_t squawk,
                             double altitude = 3048) {
    return {.equipment = Equipment::modeS,
            .icao = 0x400000U + squawk,
            .callsign = "A",
            .squawk = squawk,
            .range = range,
            .bearing = degrees * degree,
            .altitude = altitude,
            .speed = 200};
}

Simulation radarOver(std::vector<SimulatedAircraft> aircraft, int channels, double seconds,
                     Interrogator radar = {}) {
    return {.signal = {.rate = 2.4e6,
                       .channels = channels,
                       .format = {},
                       .samples = std::llround(seconds * 2.4e6)},
            .aircraft = std::move(aircraft),
            .interrogator = std::move(radar)};
}

Interrogator radarOf(const Simulation& simulation) {
    return simulation.interrogator.value_or(Interrogator());
}

/// What a receiver that is never garbled would hear.
std::vector<Reply> perfectReplies(const Simulation& simulation) {
    const auto seconds = static_cast<double>(simulation.signal.samples.value_or(0)) / 2.4e6;
    std::vector<Reply> replies;
    for (const TrueReply& truth : trueReplies(simulation, 0, seconds)) {
        if (truth.judged.reply.snr > 15) {
            replies.push_back(truth.judged.reply);
        }
    }
    return replies;
}

/// Pushes that many at a time.
Extracted extract(const Interrogator& radar, std::span<const Reply> replies,
                  std::size_t each = SIZE_MAX) {
    Extractor extractor(radar);
    Extracted all;
    const auto take = [&](Extracted some) {
        std::ranges::move(some.replies, std::back_inserter(all.replies));
        std::ranges::move(some.sightings, std::back_inserter(all.sightings));
    };
    while (!replies.empty()) {
        const auto some = replies.first(std::min(each, replies.size()));
        replies = replies.subspan(some.size());
        take(extractor.push({some.begin(), some.end()}, some.back().time));
    }
    take(extractor.drain());
    return all;
}

std::vector<Sighting> perfectSightings(const Simulation& simulation) {
    return extract(radarOf(simulation), perfectReplies(simulation)).sightings;
}

double azimuthError(const Simulation& simulation, int aircraft, const Sighting& sighting) {
    return std::remainder(
        sighting.azimuth - whereaboutsOf(simulation, aircraft, sighting.time).azimuth, twoPi);
}

void addChannels() {
    QTest::addColumn<int>("channels");
    QTest::newRow("one") << 1;
    QTest::newRow("three") << 3;
}

} // namespace

class ExtractorTest : public QObject {
    Q_OBJECT

private slots:
    static void placesAircraftAsTheoryAllows_data() { addChannels(); }
    static void placesAircraftAsTheoryAllows() {
        QFETCH(const int, channels);
        constexpr int count = 40;
        std::vector<SimulatedAircraft> fleet;
        fleet.reserve(count);
        for (int i = 0; i < count; ++i) {
            fleet.push_back(aircraftAt(70e3 + 5e3 * (i % 4), 4 + 2.03 * i, 01000 + i));
        }
        Simulation simulation = radarOver(fleet, channels, 1);
        simulation.strayModeAc = 2000;
        const auto [replies, sightings] =
            extract(radarOf(simulation), heardIn(*simulateSignal(simulation)));
        QCOMPARE(std::ssize(sightings), count);
        double squares = 0;
        for (const Sighting& sighting : sightings) {
            const int aircraft = sighting.squawk.value_or(0) - 01000;
            QVERIFY(aircraft >= 0 && aircraft < count);
            CW_COMPARE_NEAR(sighting.altitude.value_or(0), 3048, 1e-6);
            CW_COMPARE_NEAR(sighting.range,
                            whereaboutsOf(simulation, aircraft, sighting.time).range, 5);
            squares += std::pow(azimuthError(simulation, aircraft, sighting), 2) / count;
        }
        // Each end of a run is known to a step of the antenna. By monopulse, the ratio grows by 1.6
        // in a beamwidth, and 7 replies of 7 pulses each have an S/N of 27 dB.
        const double step = twoPi * 4e-3 / 4;
        const double theory = channels == 1
                                  ? step / std::sqrt(24)
                                  : 0.042 / 1.6 / std::sqrt(2 * 49 * 0.9 * fromDecibels(27));
        CW_COMPARE_NEAR(std::sqrt(squares) / theory, 1.3, 0.7);
    }

    static void keepsItsOwnRepliesAmongStrays() {
        std::vector<SimulatedAircraft> fleet;
        fleet.reserve(50);
        for (int i = 0; i < 50; ++i) {
            fleet.push_back(aircraftAt(30e3 + 2e3 * i, 5 + 7 * i, 01000 + i));
        }
        Simulation simulation = radarOver(fleet, 1, 4);
        simulation.strayModeAc = 20'000;
        std::vector<TrueReply> truths = trueReplies(simulation, 0, 4);
        std::erase_if(truths, [](const TrueReply& truth) { return truth.judged.reply.snr <= 15; });
        const auto [replies, sightings] = extract(radarOf(simulation), perfectReplies(simulation));
        QCOMPARE(sightings.size(), 50U);
        QCOMPARE(replies.size(), truths.size());
        int mistakes = 0;
        for (std::size_t i = 0; i < replies.size(); ++i) {
            const JudgedReply& truth = truths[i].judged;
            QCOMPARE(replies[i].reply.time, truth.reply.time);
            const bool isKept = replies[i].standing == Standing::synchronous;
            mistakes += isKept != (truth.standing == Standing::synchronous) ? 1 : 0;
            if (isKept && truth.standing == Standing::synchronous) {
                QCOMPARE(replies[i].question, truth.question);
                CW_COMPARE_NEAR(replies[i].range, truth.range, 0.01);
            }
        }
        CW_VERIFY_BELOW(mistakes, 5);
    }

    static void asksMoreOfACodeThatAllStraysHave() {
        std::mt19937 random(1);
        std::vector<Reply> strays;
        for (double time = 0; time < 5;) {
            time += std::exponential_distribution(10'000.0)(random);
            strays.push_back({.time = time, .mode = Mode::ac, .code = 07000});
        }
        QCOMPARE(extract({}, strays).sightings.size(), 0U);
    }

    static void ignoresAnotherRadarsReplies() {
        const Simulation other =
            radarOver({aircraftAt(50e3, 40, 01234)}, 1, 1, {.period = 4.001e-3});
        QCOMPARE(perfectSightings(other).size(), 1U);
        QCOMPARE(extract({}, perfectReplies(other)).sightings.size(), 0U);
    }

    static void joinsAllCallsAcrossNorth_data() { addChannels(); }
    static void joinsAllCallsAcrossNorth() {
        QFETCH(const int, channels);
        const Simulation simulation =
            radarOver({aircraftAt(60e3, 0, 07700)}, channels, 9,
                      {.first = 1e-3,
                       .pattern = {Question::allCall, Question::identity, Question::altitude},
                       .azimuth = -0.5});
        const std::vector<Sighting> sightings = perfectSightings(simulation);
        QCOMPARE(sightings.size(), 3U);
        for (const Sighting& sighting : sightings) {
            QCOMPARE(sighting.icao, 0x400000U + 07700);
            QCOMPARE(sighting.squawk, 07700);
            QVERIFY(sighting.altitude && sighting.azimuth >= 0 && sighting.azimuth < twoPi);
            CW_COMPARE_NEAR(azimuthError(simulation, 0, sighting), 0, 0.2 * degree);
        }
    }

    static void tellsNeighboursApart_data() {
        QTest::addColumn<int>("channels");
        QTest::addColumn<double>("further");
        QTest::addColumn<double>("degrees");
        QTest::addColumn<int>("squawk");
        QTest::newRow("in line") << 1 << 300.0 << 0.0 << 01234;
        QTest::newRow("abreast") << 1 << 0.0 << 1.5 << 04321;
        QTest::newRow("abreast, by monopulse") << 3 << 0.0 << 1.0 << 04321;
        QTest::newRow("abreast with one squawk") << 3 << 0.0 << 4.0 << 01234;
    }
    static void tellsNeighboursApart() {
        QFETCH(const int, channels);
        QFETCH(const double, further);
        QFETCH(const double, degrees);
        QFETCH(const int, squawk);
        const Simulation simulation = radarOver(
            {aircraftAt(60e3, 30, 01234), aircraftAt(60e3 + further, 30 + degrees, squawk, 3352.8)},
            channels, 1);
        const std::vector<Sighting> sightings = perfectSightings(simulation);
        QCOMPARE(sightings.size(), 2U);
        for (int i = 0; i < 2; ++i) {
            QCOMPARE(sightings[i].squawk, simulation.aircraft[i].squawk);
            CW_COMPARE_NEAR(sightings[i].altitude.value_or(0), simulation.aircraft[i].altitude,
                            1e-6);
            CW_COMPARE_NEAR(azimuthError(simulation, i, sightings[i]), 0, 0.2 * degree);
        }
    }

    static void takesOnlyCodesThatRepeat() {
        const Simulation simulation = radarOver({aircraftAt(60e3, 30, 01234)}, 1, 1);
        std::vector<Reply> replies = perfectReplies(simulation);
        std::erase_if(replies, [](const Reply& reply) { return reply.mode == Mode::s; });
        std::uint16_t wrong = 0;
        for (Reply& reply : replies) {
            reply.code = reply.code == 01234 ? ++wrong : reply.code;
        }
        const std::vector<Sighting> sightings = extract({}, replies).sightings;
        QCOMPARE(sightings.size(), 1U);
        QVERIFY(sightings[0].altitude && !sightings[0].squawk);
    }

    static void followsAClimbWithinAPass() {
        Simulation simulation = radarOver({aircraftAt(60e3, 30, 01234)}, 1, 1);
        // It passes 10,050 ft as the beam does.
        simulation.aircraft[0].climb = 50 * foot * 3;
        const std::vector<Sighting> sightings = perfectSightings(simulation);
        QCOMPARE(sightings.size(), 1U);
        CW_COMPARE_NEAR(sightings[0].altitude.value_or(0) / foot, 10'050, 51);
    }

    static void suppressesSidelobes() {
        const auto through = [](int channels) {
            const Simulation simulation =
                radarOver({aircraftAt(3e3, 45, 01234, 609.6)}, channels, 1);
            return extract(radarOf(simulation), heardIn(*simulateSignal(simulation)));
        };
        const auto [replies, sightings] = through(3);
        QCOMPARE(sightings.size(), 1U);
        CW_VERIFY_BELOW(20,
                        std::ranges::count(replies, Standing::sidelobe, &JudgedReply::standing));
        CW_VERIFY_BELOW(1U, through(1).sightings.size());
    }

    static void doesNotDependOnPushes() {
        Simulation simulation =
            radarOver({aircraftAt(5e3, 30, 01234), aircraftAt(60e3, 31, 04321)}, 1, 1);
        simulation.strayModeAc = 5000;
        const std::vector<Reply> replies = perfectReplies(simulation);
        const Extracted whole = extract({}, replies);
        const Extracted cut = extract({}, replies, 1);
        QVERIFY(whole.sightings.size() >= 2);
        QVERIFY(std::ranges::equal(whole.replies, cut.replies, {}, &JudgedReply::standing,
                                   &JudgedReply::standing));
        QVERIFY(std::ranges::equal(whole.sightings, cut.sightings, {}, &Sighting::azimuth,
                                   &Sighting::azimuth));
    }

    static void holdsNoReplyForLong() {
        // A fixed transponder that answers all round.
        Extractor extractor({});
        std::size_t given = 0;
        for (std::size_t sent = 1; sent <= 2000; ++sent) {
            const double time = 4e-3 * static_cast<double>(sent) + 1e-4;
            given += extractor.push({{.time = time, .mode = Mode::ac}}, time).replies.size();
            CW_VERIFY_BELOW(4e-3 * static_cast<double>(sent - given), 0.16);
        }
        QCOMPARE(given + extractor.push({}, 9).replies.size(), 2000U);
    }
};

CW_TEST_SUITE(ExtractorTest)
#include "extractor_test.moc"
