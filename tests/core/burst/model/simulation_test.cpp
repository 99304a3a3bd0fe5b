#include "tests/core/burst/model/spectra.hpp"
#include "tests/support/engine_fixtures.hpp"
#include "tests/support/suite.hpp"

#include <numeric>

using namespace cw::burst;
using namespace cw::test;

namespace {

using Type = Interference::Type;

/// Channel c is centred on 1599.5 - c MHz, and a sample lasts 1 ms.
const Band band = evenBand(1300e6, 1600e6, 300, 1e-3);

Simulation crowded(SampleType type) {
    return {.band = band,
            .samples = 1500,
            .sky = {{{.time = 0.1, .dm = 700, .snr = 50, .scattering = 0.05}},
                    {{{.dm = 90, .width = 0.02}, 0.11, 0.4, 0.2}}},
            .interference = {{.drift = 100e6, .duty = 0.5, .period = 0.1},
                             {.type = Type::random, .period = 0.05, .width = 0.02},
                             {.type = Type::periodic, .bandwidth = 90e6, .period = 0.07}},
            .type = type,
            .bandpass = Bandpass::chime,
            .drift = 0.05,
            .driftTime = 0.2};
}

std::vector<float> powerOf(const Interference& interference, const Band& of, int samples) {
    return signalOf({.band = of, .samples = samples, .interference = {interference}});
}

} // namespace

class SimulationTest : public QObject {
    Q_OBJECT

private slots:
    static void noiseIsWhiteAndGaussian() {
        std::vector<float> z = spectraOf(
            *simulate(Simulation{.band = band, .samples = 3000, .type = SampleType::float32}));
        double fourth = 0;
        double beyond = 0;
        for (float& value : z) {
            value = (value - simulatedLevel) / simulatedNoise;
            fourth += std::pow(value, 4);
            beyond += std::abs(value) > 3 ? 1 : 0;
        }
        const auto count = static_cast<double>(z.size());
        const double error = 4 / std::sqrt(count);
        CW_COMPARE_NEAR(std::reduce(z.begin(), z.end(), 0.0) / count, 0, error);
        CW_COMPARE_NEAR(fourth / count, 3, 10 * error);
        CW_COMPARE_NEAR(beyond / count, 0.0027, 0.052 * error);
        for (const int lag : {0, 1, 16, 32, 256, 300, 256 * 300}) {
            CW_COMPARE_NEAR(std::inner_product(z.begin() + lag, z.end(), z.begin(), 0.0) / count,
                            lag == 0 ? 1 : 0, 1.5 * error);
        }
    }

    static void seedsAndFarStretchesHaveNoiseOfTheirOwn() {
        Simulation simulation{band, std::int64_t{1} << 40};
        const std::vector<float> start = spectraOf(*simulate(simulation), 0, 2);
        QVERIFY(start != spectraOf(*simulate(simulation), std::int64_t{1} << 32, 2));
        simulation.seed = 2;
        QVERIFY(start != spectraOf(*simulate(simulation), 0, 2));
    }

    static void aStretchIsTheSameHoweverItIsRead() {
        for (const SampleType type : {SampleType::uint8, SampleType::float32}) {
            const std::vector<float> whole = spectraOf(*simulate(crowded(type)));
            const auto source = simulate(crowded(type));
            for (const auto [first, count] :
                 {std::array{1499, 1}, {701, 333}, {255, 2}, {3, 1000}}) {
                QVERIFY(std::ranges::equal(spectraOf(*source, first, count),
                                           std::span(whole).subspan(first * 300L, count * 300L)));
            }
        }
    }

    static void everyInstructionSetMakesTheSameNoise() {
        const auto source = simulate(crowded(SampleType::float32));
        const std::vector<float> best = spectraOf(*source, 0, 100);
        onEveryTarget([&](const auto& /*backend*/) {
            QVERIFY(std::ranges::equal(spectraOf(*source, 0, 100), best,
                                       [](float a, float b) { return std::abs(a - b) < 0.01; }));
        });
    }

    static void bytesAreTheFloatsRoundedAndSaturated() {
        Simulation simulation = crowded(SampleType::float32);
        simulation.interference.push_back({.type = Type::impulse, .strength = 1e6, .time = 0.2});
        const std::vector<float> floats = spectraOf(*simulate(simulation));
        simulation.type = SampleType::uint8;
        QVERIFY(
            std::ranges::equal(spectraOf(*simulate(simulation)), floats, {}, {}, [](float value) {
                return std::clamp(std::nearbyint(value), 0.0F, 255.0F);
            }));
    }

    static void bandpassesShapeTheNoiseButKeepItAboveTheRounding() {
        for (const Bandpass bandpass : {Bandpass::lBand, Bandpass::nenufar, Bandpass::chime}) {
            Simulation simulation{evenBand(40e6, 85e6, 200, 1e-3), 3000};
            simulation.bandpass = bandpass;
            const std::vector<float> noise = measureNoise(*simulate(simulation));
            simulation.noise = false;
            simulation.type = SampleType::float32;
            const std::vector<float> levels = spectraOf(*simulate(simulation), 0, 1);
            for (std::size_t channel = 0; channel < noise.size(); ++channel) {
                CW_COMPARE_NEAR(levels[channel] / noise[channel], 8, 0.6);
            }
            CW_VERIFY_BELOW(2.1, std::ranges::min(noise));
            CW_VERIFY_BELOW(1.7 * std::ranges::min(noise), std::ranges::max(noise));
        }
    }

    static void theGainDriftsSlowlyWithinItsBounds() {
        const std::vector<float> drift = signalOf({.band = evenBand(1e9, 2e9, 1, 1e-3),
                                                   .samples = 20000,
                                                   .drift = 0.1,
                                                   .driftTime = 0.1});
        CW_COMPARE_NEAR(std::ranges::max(drift), 0.77, 0.031);
        CW_COMPARE_NEAR(std::ranges::min(drift), -0.77, 0.031);
        for (std::size_t t = 1; t < drift.size(); ++t) {
            CW_COMPARE_NEAR(drift[t], drift[t - 1], 1.5 * 1.6 / 100);
        }
    }

    static void aLineDriftsThroughTheChannels() {
        const std::vector<float> spectra =
            powerOf({.frequency = 1589.5e6, .drift = -1e9, .fluctuation = 0}, band, 400);
        for (std::size_t t = 0; t < 290; ++t) {
            CW_COMPARE_NEAR(spectra[t * 300 + 10 + t], 5, 1e-4);
        }
        CW_COMPARE_NEAR(std::reduce(spectra.begin(), spectra.end(), 0.0), 5 * 290, 0.01);
    }

    static void anIntermittentLineKeepsItsDutyAndMean() {
        const std::vector<float> power =
            powerOf({.duty = 0.3, .period = 0.01}, evenBand(1e9, 2e9, 1, 1e-3), 50000);
        const auto on = static_cast<double>(50000 - std::ranges::count(power, 0));
        CW_COMPARE_NEAR(on / 50000, 0.3, 0.025);
        CW_COMPARE_NEAR(std::reduce(power.begin(), power.end(), 0.0) / on, 5, 0.05);
        CW_COMPARE_NEAR(std::inner_product(power.begin(), power.end(), power.begin(), 0.0) / on,
                        25 * 1.09, 0.6);
    }

    static void periodicImpulsesFillTheirShareOfEachCell() {
        const std::vector<float> spectra = powerOf({.type = Type::periodic,
                                                    .strength = 4,
                                                    .frequency = 1344.5e6,
                                                    .bandwidth = 2e6,
                                                    .period = 0.1,
                                                    .time = 7.056,
                                                    .width = 1.5e-3},
                                                   band, 300);
        for (const std::size_t t : {56, 156, 256}) {
            CW_COMPARE_NEAR(spectra[t * 300 + 255], 4, 1e-4);
            CW_COMPARE_NEAR(spectra[t * 300 + 256], 2, 1e-4);
            CW_COMPARE_NEAR(spectra[(t - 1) * 300 + 254], 0.5, 1e-4);
        }
        CW_COMPARE_NEAR(std::reduce(spectra.begin(), spectra.end(), 0.0), 3 * 4 * 2 * 1.5, 1e-3);
    }

    static void randomImpulsesAreAPoissonProcess() {
        const std::vector<float> counts =
            powerOf({.type = Type::random, .strength = 1e6, .period = 2e-3, .width = 1e-9},
                    evenBand(1e9, 2e9, 1, 1e-3), 40000);
        CW_COMPARE_NEAR(std::reduce(counts.begin(), counts.end(), 0.0) / 40000, 0.5, 0.015);
        CW_COMPARE_NEAR(static_cast<double>(std::ranges::count(counts, 0)) / 40000, std::exp(-0.5),
                        0.01);
    }
};

CW_TEST_SUITE(SimulationTest)
#include "simulation_test.moc"
