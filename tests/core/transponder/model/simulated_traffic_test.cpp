#include "core/io/file_type.hpp"
#include "core/transponder/messages/codes.hpp"
#include "core/transponder/model/encoder.hpp"
#include "core/transponder/model/model_fields.hpp"
#include "core/transponder/model/modulator.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/sar_runs.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::transponder;

namespace {

Simulation simulationOf(std::string_view assignments, std::uint64_t seed = 1) {
    static Schema schema;
    static ModelFields fields;
    if (schema.sections.empty()) {
        declare(fields, schema, {});
    }
    Simulation simulation;
    simulation.seed = seed;
    readModel(test::with(Scenario(schema), assignments), fields, simulation);
    return simulation;
}

std::vector<std::byte> bytesOf(Signal& signal, std::size_t piece = 1 << 20) {
    std::vector<std::byte> all;
    std::vector<std::byte> some(piece);
    while (const std::size_t count = signal.read(some)) {
        std::copy_n(some.begin(), count * signal.info().sampleBytes(), std::back_inserter(all));
    }
    return all;
}

std::vector<Complex> samplesOf(const std::unique_ptr<Signal>& signal) {
    const std::vector<std::byte> bytes = bytesOf(*signal);
    std::vector<Complex> samples(bytes.size() / signal->info().format.size());
    convertSamples(Conversion(signal->info().format), reinterpret_cast<const char*>(bytes.data()),
                   samples);
    return samples;
}

/// Without noise.
std::vector<Complex> drawn(const TrueReply& truth, const SignalInfo& info) {
    return samplesOf(modulate(info, -200, 1, [&](double start, double end) {
        const double time = truth.judged.reply.time;
        return std::vector(time >= start && time < end ? 1 : 0, truth);
    }));
}

std::vector<TrueReply> having(std::vector<TrueReply> replies, Standing standing) {
    std::erase_if(replies, [&](const TrueReply& one) { return one.judged.standing != standing; });
    return replies;
}

} // namespace

class TransponderSimulationTest : public QObject {
    Q_OBJECT

private slots:
    /// Across the end of a stretch, between samples, and off the band's centre.
    static void pulsesHaveTheSpectrumOfTheStandard() {
        for (const double rate : {2e6, 2.4e6, 8e6, 50e6}) {
            TrueReply truth{.judged = {encode::pulses(01004)}, .frequency = 1e5, .phase = 0.2};
            Reply& reply = truth.judged.reply;
            reply.time = 8180.37 / rate;
            reply.hasIdent = true;
            const double carrier = 0.1 * rate;
            const auto samples = drawn(truth, {rate, 1, {}, carrier - 1e5, 12'000});
            for (const double frequency : {-0.3 * rate, -0.05 * rate, carrier, 0.33 * rate}) {
                std::complex<double> measured;
                for (std::size_t n = 8000; n < samples.size(); ++n) {
                    const double time = static_cast<double>(n) / rate - reply.time;
                    measured += std::complex<double>(samples[n]) *
                                std::polar(1 / rate, -twoPi * frequency * time);
                }
                // F1, A1, D4, F2 and the special pulse, each as the transforms of its two edges.
                const double f = frequency - carrier + 1e-3;
                const auto edge = [&](double time, double length) {
                    return sinc(f * length) * std::polar(1.0, twoPi * (0.2 - f * time)) /
                           std::complex(0.0, twoPi * f);
                };
                std::complex<double> expected;
                for (const double start : {0.0, 2.9e-6, 18.85e-6, 20.3e-6, 24.65e-6}) {
                    expected += edge(start, 0.1e-6) - edge(start + 0.45e-6, 0.15e-6);
                }
                CW_VERIFY_BELOW(std::abs(measured - expected), 0.01 * 5 * 0.45e-6);
            }
        }
    }

    static void bitsLieInTheirHalvesOnEveryChannel() {
        TrueReply truth{.judged = {encode::identification(0x4840d6, "KLM1023")},
                        .gains = {0.5, -0.2, 0.05}};
        truth.judged.reply.time = 10e-6;
        truth.judged.reply.level = -20;
        const auto samples = drawn(truth, {20e6, 3, {}, 0, 3000});
        std::string chips = "1010000101000000";
        for (const char byte : QByteArray::fromHex("8d4840d6202cc371c32ce0576098")) {
            for (int bit = 7; bit >= 0; --bit) {
                chips += (byte >> bit & 1) != 0 ? "10" : "01";
            }
        }
        for (std::size_t chip = 0; chip < chips.size(); ++chip) {
            const Complex* sample = &samples[3 * (205 + 10 * chip)];
            CW_COMPARE_NEAR(sample[0].real(), chips[chip] == '1' ? 0.1 : 0, 0.002);
            CW_VERIFY_BELOW(std::abs(sample[1] + 0.4F * sample[0]), 1e-6);
            CW_VERIFY_BELOW(std::abs(sample[2] - 0.1F * sample[0]), 1e-6);
        }
    }

    static void noReadChangesTheSamples() {
        const Simulation simulation = simulationOf(
            "simulation.duration=0.06 simulation.channels=3 traffic.stray_mode_s=3000");
        const auto whole = bytesOf(*simulateSignal(simulation));
        QCOMPARE(whole.size(), 144'000U * 12);
        QVERIFY(bytesOf(*simulateSignal(simulation), 1013) == whole);
        QVERIFY(bytesOf(*simulateSignal(simulationOf("simulation.duration=0.06", 2))) !=
                bytesOf(*simulateSignal(simulationOf("simulation.duration=0.06"))));
    }

    static void formatsRoundAndClip() {
        Simulation simulation = simulationOf("simulation.duration=0.01 traffic.count=0 "
                                             "simulation.noise=-10 simulation.format=cf32 "
                                             "traffic.stray_mode_ac=2000");
        const std::vector<Complex> exact = samplesOf(simulateSignal(simulation));
        for (const char* name : {"cu8", "cs8", "cu16", "cs16", "cs32"}) {
            for (const std::endian order : {std::endian::little, std::endian::big}) {
                simulation.signal.format = rawFormatNamed(name, order);
                const auto step = static_cast<float>(Conversion(simulation.signal.format).scale);
                const std::vector<Complex> stored = samplesOf(simulateSignal(simulation));
                for (std::size_t i = 0; i < exact.size(); ++i) {
                    CW_COMPARE_NEAR(stored[i].imag(), std::clamp(exact[i].imag(), -1.0F, 1 - step),
                                    step / 2 + 2e-7);
                }
            }
        }
    }

    static void theNoiseAndThePulsesHaveTheirRatio() {
        const Simulation simulation =
            simulationOf("simulation.rate=20MHz simulation.duration=0.2 simulation.snr=50 "
                         "aircraft.1.range=200km aircraft.1.equipment=mode_ac");
        const std::vector<Complex> samples = samplesOf(simulateSignal(simulation));
        const auto first = static_cast<std::size_t>(
            trueReplies(simulation, 0.01, 0.2).at(0).judged.reply.time * 20e6);
        double noise = 0;
        for (std::size_t i = first - 10'020; i < first - 20; ++i) {
            noise += powerOf(samples[i]) / 10'000;
        }
        CW_COMPARE_NEAR(toDecibels(noise), -70, 0.2);
        CW_COMPARE_NEAR(toDecibels(powerOf(samples[first + 5]) / (noise / 10)), 43.97, 0.5);
    }

    static void squittersKeepTheirIntervals() {
        const auto replies =
            trueReplies(simulationOf("aircraft=1 traffic.unseen_radars=0"), 0, 200);
        // By their first and fifth bytes.
        const std::map<int, std::pair<double, double>> intervals{
            {0x58, {0.4, 0.6}}, {0x99, {0.4, 0.6}}, {0x20, {4.8, 5.2}}, {0x5d, {0.8, 1.2}}};
        for (const auto& [type, limits] : intervals) {
            std::vector<double> times;
            for (const TrueReply& truth : replies) {
                const Reply& reply = truth.judged.reply;
                if (std::cmp_equal(reply.bytes.at(reply.length == 7 ? 0 : 4), type)) {
                    times.push_back(reply.time);
                }
            }
            CW_COMPARE_NEAR(static_cast<double>(times.size()), 400 / (limits.first + limits.second),
                            1.5);
            // One may give way to another of its transponder.
            int irregular = 0;
            for (std::size_t i = 1; i < times.size(); ++i) {
                CW_VERIFY_BELOW(limits.first, times[i] - times[i - 1]);
                irregular += times[i] - times[i - 1] > limits.second ? 1 : 0;
            }
            CW_VERIFY_BELOW(irregular, 2);
        }
    }

    static void fliesOverTheEllipsoid() {
        // On the equator a degree of longitude has 111,319.5 m, and one of latitude 110,574.3 m.
        const Simulation simulation =
            simulationOf("aircraft.1.range=111319.5 aircraft.1.bearing=270 aircraft.1.heading=0 "
                         "aircraft.1.speed=110.5743 aircraft.1.altitude=0 aircraft.1.climb=5");
        const Whereabouts later = whereaboutsOf(simulation, 0, 1000);
        CW_COMPARE_NEAR(later.latitude, 1, 1e-5);
        CW_COMPARE_NEAR(later.longitude, -1, 1e-5);
        QCOMPARE(later.altitude, 5000);
        CW_COMPARE_NEAR(later.azimuth / degree, 314.8, 0.05);
        CW_COMPARE_NEAR(whereaboutsOf(simulation, 0, 0).range,
                        2 * 6'378'137 * std::sin(0.5 * degree), 0.1);
    }

    static void answersInTheBeamAndThroughNearSidelobes() {
        Simulation simulation =
            simulationOf("aircraft=2 aircraft.speed=0 aircraft.altitude=0 aircraft.bearing=90 "
                         "aircraft.1.range=200km aircraft.1.squawk=7421 aircraft.2.range=5km");
        simulation.interrogator = {
            .pattern = {Question::identity, Question::altitude, Question::allCall}};
        const auto replies = trueReplies(simulation, 0, 4);
        int answers = 0;
        for (const TrueReply& truth : having(replies, Standing::synchronous)) {
            const Reply& reply = truth.judged.reply;
            if (truth.aircraft == 0) {
                ++answers;
                CW_COMPARE_NEAR(reply.time, 1.0013, 0.02);
                const long question = static_cast<long>(reply.time / 4e-3) % 3;
                // The chord is 8 m shorter than the arc.
                CW_COMPARE_NEAR(std::fmod(reply.time, 4e-3),
                                2 * 199'992 / speedOfLight + (question == 2 ? 128e-6 : 3e-6), 5e-9);
                QCOMPARE(reply.code, (std::array{07421, 00620, 0}.at(question)));
            }
        }
        CW_COMPARE_NEAR(answers, 9, 1); // 3.3 degrees to half the voltage, at 0.36 for each
        const auto sidelobes = having(replies, Standing::sidelobe);
        CW_VERIFY_BELOW(20U, sidelobes.size());
        QVERIFY(std::ranges::all_of(sidelobes, [](const auto& one) { return one.aircraft == 1; }));
    }

    static void straysArePoissonAndGarble() {
        const Simulation simulation = simulationOf("traffic.count=0 traffic.stray_mode_ac=5000");
        const auto replies = having(trueReplies(simulation, 0, 4), Standing::stray);
        CW_COMPARE_NEAR(static_cast<double>(replies.size()), 20'000, 450);
        const auto garbled = std::ranges::count_if(
            replies, [](const TrueReply& one) { return one.judged.reply.isGarbled; });
        CW_COMPARE_NEAR(static_cast<double>(garbled) / 20'000, 1 - std::exp(-2 * 5000 * 20.75e-6),
                        0.015);
        QCOMPARE(trueReplies(simulation, 0, 1.2345).size() +
                     trueReplies(simulation, 1.2345, 4).size(),
                 replies.size());
    }

    static void readsAircraftAsPeopleTypeThem() {
        const Simulation simulation = simulationOf(
            "aircraft.1.icao=0x4840d6 aircraft.1.callsign=klm1023 aircraft.1.squawk=0112 "
            "aircraft.1.altitude=35000ft traffic.count=3");
        QCOMPARE(simulation.aircraft.size(), 4U);
        const SimulatedAircraft& listed = simulation.aircraft.front();
        QCOMPARE(listed.icao, 0x4840d6U);
        QCOMPARE(listed.callsign, "KLM1023");
        QCOMPARE(listed.squawk, 0112);
        QCOMPARE(listed.altitude, 35'000 * foot);
        for (const auto& [assignments, mend] : {std::pair{"aircraft.1.squawk=7800", "0 to 7"},
                                                {"aircraft.1.icao=4840D", "six hexadecimal"},
                                                {"aircraft.1.callsign=PH-BXA", "letters"},
                                                {"aircraft=2 aircraft.icao=ABCDEF", "its own"},
                                                {"simulation.offset=1MHz", "either side"}}) {
            CW_VERIFY_CONTAINS(test::refusal([text = assignments] { simulationOf(text); }), mend);
        }
    }
};

CW_TEST_SUITE(TransponderSimulationTest)
#include "simulated_traffic_test.moc"
