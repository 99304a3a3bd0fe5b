#include "core/burst/model/profile.hpp"
#include "tests/core/burst/model/spectra.hpp"
#include "tests/support/suite.hpp"

#include <numeric>

using namespace cw::burst;
using namespace cw::test;

namespace {

constexpr int fineSteps = 400;

/// A pulse of unit fluence in one channel, by stepping through time: its shape, then a leaky
/// integrator for the tail, then a running mean for the smear. All is in samples.
std::vector<double> integrated(PulseShape shape, double center, double width, double scattering,
                               double smear, int samples) {
    const int steps = samples * fineSteps;
    std::vector<double> arrived(steps + 1);
    const double decay = scattering > 0 ? std::exp(-1 / (scattering * fineSteps)) : 0;
    // What stays behind of an even inflow during one step.
    const double kept = scattering * fineSteps * (1 - decay);
    double held = 0;
    double total = 0;
    for (int i = 0; i < steps; ++i) {
        const double x = ((i + 0.5) / fineSteps - 0.5 - center) / width;
        const double inflow =
            shape == PulseShape::gaussian
                ? std::exp2(-4 * x * x)
                : std::clamp((0.5 - std::abs(x)) * width * fineSteps + 0.5, 0., 1.);
        held = held * decay + inflow * kept;
        total += inflow;
        arrived[i + 1] = total - held;
    }
    const auto smeared = [&](int sample) {
        double sum = 0;
        for (int j = 0; j < 500; ++j) {
            const double at = std::clamp((sample + smear * ((j + 0.5) / 500 - 0.5)) * fineSteps,
                                         0.0, steps - 1e-6);
            const auto i = static_cast<int>(at);
            sum += std::lerp(arrived[i], arrived[i + 1], at - i);
        }
        return sum / 500 / total;
    };
    std::vector<double> values(samples);
    for (int sample = 0; sample < samples; ++sample) {
        values[sample] = smeared(sample + 1) - smeared(sample);
    }
    return values;
}

std::vector<double> channelOf(const std::vector<float>& spectra, int channels, int channel) {
    std::vector<double> values;
    for (std::size_t at = channel; at < spectra.size(); at += channels) {
        values.push_back(spectra[at]);
    }
    return values;
}

double sumOf(const std::vector<double>& values) {
    return std::reduce(values.begin(), values.end());
}

const Band lBand = evenBand(1200e6, 1600e6, 40, 1e-3);

} // namespace

class PulsesTest : public QObject {
    Q_OBJECT

private slots:
    static void samplesEqualANumericalIntegral_data() {
        QTest::addColumn<bool>("boxcar");
        QTest::addColumn<double>("width");
        QTest::addColumn<double>("scattering");
        QTest::addColumn<bool>("smeared");
        for (const bool boxcar : {false, true}) {
            for (const double width : {0.3, 9.0}) {
                for (const double scattering : {0.0, 0.05, 7.0}) {
                    for (const bool smeared : {false, true}) {
                        QTest::addRow("%d %g %g %d", static_cast<int>(boxcar), width, scattering,
                                      static_cast<int>(smeared))
                            << boxcar << width << scattering << smeared;
                    }
                }
            }
        }
    }

    static void samplesEqualANumericalIntegral() {
        QFETCH(const bool, boxcar);
        QFETCH(const double, width);
        QFETCH(const double, scattering);
        QFETCH(const bool, smeared);
        const PulseShape shape = boxcar ? PulseShape::boxcar : PulseShape::gaussian;
        Band band = lBand;
        band.coherentDm = 40;
        const Pulse pulse{.time = 0.03037,
                          .dm = 150,
                          .width = width * 1e-3,
                          .snr = 500,
                          .shape = shape,
                          .scattering = scattering * 1e-3,
                          .scatteringFrequency = 1300e6,
                          .smeared = smeared};
        const std::vector<float> spectra = signalOf({band, 360, {{pulse}}});
        for (const int channel : {3, 39}) {
            const double megahertz = 1595 - 10 * channel;
            const std::vector<double> expected = integrated(
                shape, 30.37 + 4148808 * 150.0 * (std::pow(megahertz, -2) - std::pow(1595, -2)),
                width, scattering * std::pow(megahertz / 1300, -4),
                smeared ? 2 * 4148808 * 110.0 * 10 / std::pow(megahertz, 3) : 0, 360);
            const std::vector<double> values = channelOf(spectra, 40, channel);
            const double fluence = sumOf(values);
            double worst = 0;
            for (std::size_t t = 0; t < values.size(); ++t) {
                worst = std::max(worst, std::abs(values[t] / fluence - expected[t]));
            }
            CW_VERIFY_BELOW(worst, 2e-4 * std::ranges::max(expected));
        }
    }

    static void extremeProfilesRiseSmoothlyFromNothingToAll() {
        for (const PulseShape shape : {PulseShape::gaussian, PulseShape::boxcar}) {
            for (const double width : {1e-9, 1.0, 1e5}) {
                for (const double scattering : {0.0, 1e-5, 1.0, 1e5}) {
                    for (const double smear : {0.0, 2e-3, 1e4}) {
                        const Profile profile(shape, width, scattering, smear);
                        CW_COMPARE_NEAR(profile.arrived(-profile.lead() - 1e-9), 0, 1e-4);
                        CW_COMPARE_NEAR(profile.arrived(profile.end() + 1e-9), 1, 1e-4);
                        for (int i = -20; i < 20; ++i) {
                            const double t = i * profile.extent() / 10;
                            CW_VERIFY_BELOW(profile.arrived(t),
                                            profile.arrived(t + 1) + 1e-2 / profile.extent());
                        }
                    }
                }
            }
        }
    }

    static void theBestBoxcarGetsTheStatedSnr() {
        const Band low = evenBand(40e6, 85e6, 96, 20e-3);
        const std::vector<std::pair<Band, Pulse>> cases{
            {lBand, {.time = 0.1, .width = 1e-3, .shape = PulseShape::boxcar}},
            {lBand, {.time = 0.1005, .dm = 77, .width = 1e-4, .smeared = false}},
            {lBand, {.time = 0.1002, .dm = 500, .width = 2e-3}},
            {lBand, {.time = 0.1, .dm = 300, .scattering = 0.03, .spectralIndex = -5}},
            {lBand, {.time = 0.1, .dm = 300, .subbandCenter = 1250e6, .subbandWidth = 60e6}},
            {lBand, {.time = 1.4, .dm = 900, .width = 0.7, .snr = 300}},
            {lBand, {.time = 1.4, .dm = 900, .width = 1, .snr = 300, .shape = PulseShape::boxcar}},
            {low, {.time = 3, .dm = 20, .width = 0.02, .scattering = 0.1}}};
        for (const auto& [band, pulse] : cases) {
            const TriedBoxcar best = tryEveryBoxcar(
                dedispersed(signalOf({band, 4000, {{pulse}}}), band, pulse.dm), band.channels());
            const IdealBoxcar ideal = idealBoxcar(pulse, band);
            CW_COMPARE_NEAR(best.snr / pulse.snr, 1, best.width < 400 ? 1e-4 : 3e-3);
            CW_COMPARE_NEAR(ideal.width / band.sampleTime, best.width, 0.01 * best.width);
            CW_COMPARE_NEAR(ideal.time / band.sampleTime, best.center, 0.01 * best.width);
            const double peak = std::ranges::max(signalOf({band, 4000, {{pulse}}}));
            CW_COMPARE_NEAR(SweptPulse(pulse, band).peak() / peak, 1.35, 0.55);
        }
    }

    static void theSpectrumIsAPowerLawUnderAGaussian() {
        const Pulse pulse{.time = 0.05,
                          .dm = 100,
                          .snr = 500,
                          .scattering = 3e-3,
                          .spectralIndex = -3,
                          .subbandCenter = 1495e6,
                          .subbandWidth = 200e6};
        const std::vector<float> spectra = signalOf({lBand, 400, {{pulse}}});
        CW_COMPARE_NEAR(sumOf(channelOf(spectra, 40, 20)) / sumOf(channelOf(spectra, 40, 10)),
                        0.5 * std::pow(1395.0 / 1495, -3), 1e-4);
    }

    static void eachOfAPulsarsPulsesHasItsListedSnr() {
        for (const double width : {0.5e-3, 40e-3}) {
            const Pulsar pulsar{{.time = 100, .dm = 20, .width = width}, 0.21237, 0.5, 0.3};
            const Simulation simulation{lBand, 8000, {.pulsars = {pulsar}}};
            const std::vector<double> series = dedispersed(signalOf(simulation), lBand, 20);
            double listed = 0;
            for (const TruePulse& pulse : listPulses(simulation.sky, lBand, 8000)) {
                const auto first = std::lround(pulse.time * 1e3) - 100;
                if (first >= 0 && first + 200 < std::ssize(series)) {
                    const std::span around = std::span(series).subspan(first, 200);
                    CW_COMPARE_NEAR(tryEveryBoxcar(around, 40).snr / pulse.snr, 1, 0.01);
                    listed += std::reduce(around.begin(), around.end());
                }
            }
            // So the nulls are not in the data.
            CW_COMPARE_NEAR(listed / sumOf(series), 1, 0.1);
        }
    }

    static void aPulsarVariesAndNullsAsAsked() {
        const Sky sky{.pulsars = {{{.dm = 1000, .snr = 10}, 0.01, 0.5, 0.25}}};
        const std::vector<TruePulse> pulses = listPulses(sky, lBand, 400000);
        const auto count = static_cast<double>(pulses.size());
        double sum = 0;
        double squares = 0;
        for (const TruePulse& pulse : pulses) {
            sum += pulse.snr;
            squares += pulse.snr * pulse.snr;
        }
        CW_COMPARE_NEAR(count / 40123, 0.75, 0.01);
        CW_COMPARE_NEAR(sum / count, 10, 0.1);
        CW_COMPARE_NEAR(std::sqrt(squares / count - std::pow(sum / count, 2)), 5, 0.15);
        CW_COMPARE_NEAR(pulses.front().time, -1e-3 * lBand.sweep(1000), 0.05);
        QVERIFY(!pulses.front().isWhole && pulses[1000].isWhole && !pulses.back().isWhole);
    }

    static void aSweepOfHalfAnHourEndsWhereTheoryPutsIt() {
        const Band band = evenBand(40e6, 85e6, 768, 5.24288e-3);
        Simulation simulation{band, std::int64_t{1} << 34, {{{.time = 5e7, .dm = 1000}}}};
        simulation.noise = false;
        simulation.type = SampleType::float32;
        const double seconds = 4148808 * (std::pow(40.029297, -2) - std::pow(84.970703, -2));
        const auto middle = std::llround((5e7 + seconds) / band.sampleTime);
        const std::vector<double> last =
            channelOf(spectraOf(*simulate(simulation), middle - 1000, 2000), 768, 767);
        const auto lit = [](double value) { return value > simulatedLevel; };
        const double smear = 2 * 4148808 * (45.0 / 768) / std::pow(40.029297, 3) / band.sampleTime;
        CW_COMPARE_NEAR(static_cast<double>(std::ranges::count_if(last, lit)), smear, 3);
        CW_COMPARE_NEAR(static_cast<double>(std::ranges::find_if(last, lit) - last.begin()),
                        1000 - smear / 2, 2);
    }
};

CW_TEST_SUITE(PulsesTest)
#include "pulses_test.moc"
