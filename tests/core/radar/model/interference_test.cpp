#include "tests/core/radar/model/studies.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::test;

namespace {

constexpr double wavelength = speedOfLight / 1.3e9;
constexpr double gain = 4 * pi * 0.7 * 4 * 2 / (wavelength * wavelength);
const double noiseDensity = boltzmann * 290 * fromDecibels(3);

/// The power in each sample at 6 MHz, over that of the noise, for the default radar.
double samplePower(double rcs, double range) {
    return 100 * gain * gain * wavelength * wavelength * rcs /
           (std::pow(4 * pi, 3) * std::pow(range, 4) * fromDecibels(3) * noiseDensity * 6e6);
}

/// One way and in amplitude, for the default antenna.
double pattern(double angle, double side = 4) {
    return sinc(side / wavelength * std::sin(angle));
}

/// The integral of the two-way power pattern.
double beamSpan(double side) {
    constexpr int steps = 10000;
    double sum = 0;
    for (int i = 0; i < steps; ++i) {
        sum += std::pow(pattern(pi * ((i + 0.5) / steps - 0.5), side), 4) * pi / steps;
    }
    return sum;
}

/// The sum over a pulse's depth in range, which ends at `range`.
double overPulse(double range, const std::function<double(double)>& rcsPerMetre) {
    double sum = 0;
    for (int metre = 0; metre < 1499; ++metre) {
        sum += samplePower(rcsPerMetre(range - metre), range - metre);
    }
    return sum;
}

/// The samples of some columns, as [row][column].
std::vector<Complex> columns(std::span<const Complex> samples, std::size_t width, std::size_t first,
                             std::size_t count) {
    std::vector<Complex> kept;
    for (std::size_t row = 0; row < samples.size(); row += width) {
        std::ranges::copy(samples.subspan(row + first, count), std::back_inserter(kept));
    }
    return kept;
}

/// Between pulses `lag` apart, as a share of the power.
Exact correlation(const radar::Sensor& s, std::span<const Complex> samples, std::size_t lag) {
    const std::size_t size = s.pulses * s.samples;
    const std::size_t overlap = size - lag * s.samples;
    Exact sum;
    for (std::size_t first = 0; first < samples.size(); first += size) {
        sum += meanProduct(samples.subspan(first + lag * s.samples, overlap),
                           samples.subspan(first, overlap));
    }
    return sum * static_cast<double>(size) / static_cast<double>(samples.size()) /
           meanPower(samples);
}

const std::string rain = "clutter.rain=true clutter.rain_rate=100 clutter.rain_near=1km "
                         "clutter.rain_far=28km";
const std::string window = "radar.near_range=14km radar.far_range=16km radar.frames=1000";

} // namespace

class InterferenceTest : public QObject {
    Q_OBJECT

private slots:
    static void noiseIsWhiteWithAVarianceOfOne() {
        const radar::Study study =
            studyOf("radar.pulses=32 radar.prf=5kHz,6kHz radar.frames=2 antenna.beams=2");
        const std::vector<Complex> first = samplesOf(study);
        const double tolerance = 4 / std::sqrt(first.size());
        CW_COMPARE_NEAR(meanPower(first), 1, tolerance);
        for (const radar::Block& other : {radar::Block{.burst = 1}, radar::Block{.firstFrame = 1},
                                          radar::Block{.firstChannel = 1}}) {
            CW_VERIFY_BELOW(std::abs(meanProduct(first, samplesOf(study, other))), tolerance);
        }
        CW_VERIFY_BELOW(std::abs(correlation(study.sensor(), first, 1)), tolerance);
        CW_VERIFY_BELOW(std::abs(meanProduct(std::span(first).subspan(1), first)), tolerance);
        CW_VERIFY_BELOW(std::abs(meanProduct(first, samplesOf(studyOf("radar.pulses=32 seed=2")))),
                        tolerance);
    }

    static void everyBeamHearsTheSameJammer() {
        const std::string radar = "radar.pulses=32 antenna.beams=2 antenna.spacing=4";
        const std::string scene = "jammer.active=true jammer.azimuth=2.5 jammer.range=80km "
                                  "jammer.power=500 jammer.bandwidth=200MHz";
        const double onAxis = 500 / 200e6 * gain * std::pow(wavelength / (4 * pi * 80e3), 2) /
                              fromDecibels(1.5) / noiseDensity;
        const double main = pattern(0.5 * degree);
        const double side = pattern(4.5 * degree);
        QVERIFY(side < 0);
        const std::vector<Complex> a = echoesOf(radar, scene);
        const std::vector<Complex> b = echoesOf(radar, scene, {.firstChannel = 1});
        CW_COMPARE_NEAR(studyOf(radar + " " + scene).jamming(1) / (onAxis * main * main), 1, 1e-9);
        CW_COMPARE_NEAR(meanPower(b) / (onAxis * main * main), 1, 0.02);
        CW_VERIFY_BELOW(std::abs(meanProduct(a, b) / meanPower(b) - side / main), 1e-4);
    }

    static void theTransmitterShutsOutAllButTheNoise() {
        const std::string radar = "radar.pulses=4 radar.near_range=0 radar.far_range=29.97km";
        const std::vector<Complex> heard = echoesOf(
            radar, "jammer.active=true jammer.jnr=20 jammer.azimuth=0 clutter.ground=true");
        const std::size_t width = heard.size() / 4;
        QCOMPARE(meanPower(columns(heard, width, 0, 60)), 0);
        QCOMPARE(meanPower(columns(heard, width, 1201, width - 1201)), 0);
        QVERIFY(meanPower(columns(heard, width, 60, 1)) > 10);
        QVERIFY(meanPower(columns(heard, width, 1200, 1)) > 10);
    }

    static void clutterHasThePowerOfItsCrossSection() {
        const double groundAtOneMetre = 1e-2 * beamSpan(4);
        const double rainAtOneMetre = std::pow(pi, 5) * 0.93 * 200 * std::pow(100, 1.6) * 1e-18 /
                                      std::pow(wavelength, 4) * beamSpan(4) * beamSpan(2);
        const std::string sigma = "clutter.ground=true clutter.ground_backscatter=-20 ";
        const double folded = 16e3 + 2 * speedOfLight / 10e3;
        const std::vector<std::pair<std::string, double>> cases{
            {sigma + "clutter.ground_far=25km",
             overPulse(16e3, [&](double r) { return groundAtOneMetre * r; })},
            {sigma + "clutter.ground_near=65km clutter.ground_far=85km",
             overPulse(folded, [&](double r) { return groundAtOneMetre * r; })},
            {rain, overPulse(16e3, [&](double r) { return rainAtOneMetre * r * r; })}};
        const std::string radar = window + " radar.pulses=1";
        const std::size_t width = studyOf(radar).sensor().samples;
        for (const auto& [scene, expected] : cases) {
            // Sample 80 is taken as the echo from 16 km begins.
            const auto samples = columns(echoesOf(radar, scene, {.frames = 400}), width, 70, 21);
            CW_COMPARE_NEAR(meanPower(samples) / expected, 1, 0.05);
        }
    }

    static void clutterHasAGaussianSpectrum() {
        // Narrow, wide, and folded round the pulse rate.
        for (const double spread : {0.5, 12.0, 100.0}) {
            const std::string radar = window + " radar.pulses=16";
            const radar::Sensor sensor = studyOf(radar).sensor();
            const std::vector<Complex> samples = echoesOf(
                radar,
                rain + " clutter.rain_velocity=40 clutter.rain_spread=" + std::to_string(spread),
                {.frames = 40});
            for (const std::size_t lag : {1U, 4U, 12U}) {
                const double turnsPerSpeed = 2 / wavelength * static_cast<double>(lag) / 5000;
                const Exact expected = turned(-40 * turnsPerSpeed) *
                                       std::exp(-2 * std::pow(pi * spread * turnsPerSpeed, 2));
                CW_VERIFY_BELOW(std::abs(correlation(sensor, samples, lag) - expected), 0.03);
            }
        }
    }

    static void aCancellerLeavesWhatTheoryExpects() {
        const std::string radar = window + " radar.pulses=2";
        const std::vector<Complex> samples =
            echoesOf(radar,
                     "clutter.ground=true clutter.ground_backscatter=0 "
                     "clutter.ground_far=25km clutter.ground_spread=0.3",
                     {.frames = 100});
        const double residue = 1 - correlation(studyOf(radar).sensor(), samples, 1).real();
        CW_COMPARE_NEAR(residue / (2 * std::pow(pi * 2 * 0.3 / wavelength / 5000, 2)), 1, 0.1);
    }

    static void speckleIsRayleighAndNewInEachFrame() {
        const std::string radar = window + " radar.pulses=1";
        const radar::Sensor sensor = studyOf(radar).sensor();
        const std::vector<Complex> samples =
            echoesOf(radar, rain + " clutter.rain_spread=0", {.frames = 1000});
        double aboveThrice = 0;
        for (std::size_t cell = 0; cell < 80; cell += 8) {
            std::vector<Complex> values;
            for (std::size_t row = 0; row < samples.size(); row += sensor.samples) {
                values.emplace_back(compressed(sensor, &samples[row + cell]));
            }
            const double mean = meanPower(values);
            aboveThrice += static_cast<double>(
                std::ranges::count_if(values, [&](Complex v) { return powerOf(v) > 3 * mean; }));
            CW_VERIFY_BELOW(std::abs(meanProduct(std::span(values).subspan(1), values)),
                            0.1 * mean);
        }
        CW_COMPARE_NEAR(aboveThrice / 10000, std::exp(-3), 0.007);
    }

    static void dechirpedClutterLiesAtItsRangeAndVelocity() {
        const std::string radar = "radar.mode=fmcw radar.pulse_length=180us radar.bandwidth=2MHz "
                                  "radar.far_range=10km radar.pulses=2 radar.frames=200";
        const std::string scene = "clutter.rain=true clutter.rain_rate=100 clutter.rain_near=2km "
                                  "clutter.rain_far=2.4km clutter.rain_velocity=50";
        const radar::Study study = studyOf(radar + " " + scene);
        const radar::Sensor& s = study.sensor();
        const std::vector<Complex> samples = echoesOf(radar, scene, {.frames = 200});
        const Exact beat = meanProduct(std::span(samples).subspan(1), samples);
        CW_COMPARE_NEAR(std::arg(beat) / twoPi * 10e3, 2190, 20);
        CW_COMPARE_NEAR(std::arg(correlation(s, samples, 1)) / twoPi * 5000 * wavelength / 2, 50,
                        1);
        // The faded edges leave nine tenths of the depth.
        const double rcs = std::pow(pi, 5) * 0.93 * 200e-18 * std::pow(100, 1.6) /
                           std::pow(wavelength, 4) * beamSpan(4) * beamSpan(2) * 2200 * 2200 * 360;
        CW_COMPARE_NEAR(meanPower(samples) / (samplePower(rcs, 2200) * 6e6 / s.sampleRate), 1, 0.1);
    }
};

CW_TEST_SUITE(InterferenceTest)
#include "interference_test.moc"
