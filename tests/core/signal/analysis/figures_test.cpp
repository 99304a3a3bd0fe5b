#include "core/signal/analysis/ambiguity.hpp"
#include "core/signal/analysis/compression.hpp"
#include "core/signal/analysis/isolation.hpp"
#include "core/signal/analysis/shape.hpp"
#include "tests/core/signal/analysis/pulses.hpp"
#include "tests/support/suite.hpp"

#include <mutex>

using namespace cw;
using namespace cw::test;

namespace {

Waveform sweep(Sweep direction, double duration = 10e-6) {
    return {direction, 9.6e9, 100e6, duration};
}

/// Both the measured and the predicted value.
void checkFigure(const std::vector<Figure>& figures, const char* key, double expected,
                 double measuredWithin, double predictedWithin) {
    const Figure& figure = named(figures, key);
    CW_COMPARE_NEAR(figure.value, expected, measuredWithin);
    CW_COMPARE_NEAR(figure.predicted.value_or(NAN), expected, predictedWithin);
}

} // namespace

class WaveformFiguresTest : public QObject {
    Q_OBJECT

private slots:
    static void chirpCompressesToASinc() {
        for (const double duration : {10e-6, 1e-3}) {
            const Compression output = compress(Pulse(sweep(Sweep::up, duration)), Taper::none, "");
            checkFigure(output.figures, "width", 8.859e-9, 0.1e-9, 0.005e-9);
            checkFigure(output.figures, "pslr", -13.26, 0.05, 0.01);
            checkFigure(output.figures, "islr", -9.68, 0.25, 0.01);
            checkFigure(output.figures, "window_loss", 0, 1e-9, 1e-9);
            QVERIFY(output.curve.x.size() < 80'000 && std::ranges::is_sorted(output.curve.x));
            CW_COMPARE_NEAR(topOf(output.curve).second, 0, 1e-4);
        }
    }

    // Harris (1978), table 1.
    static void hammingWindowHasItsTextbookFigures() {
        const Compression output = compress(Pulse(sweep(Sweep::down, 100e-6)), Taper::hamming, "");
        checkFigure(output.figures, "width", 13.0e-9, 0.1e-9, 0.05e-9);
        checkFigure(output.figures, "pslr", -42.7, 0.3, 0.1);
        checkFigure(output.figures, "window_loss", 1.34, 0.03, 0.01);
    }

    static void barker13HasSidelobesOfOneIn13() {
        const auto sharp = compress(Pulse(played(barker13(32), 32e6)), Taper::none, "").figures;
        CW_COMPARE_NEAR(named(sharp, "pslr").value, -22.28, 0.02);
        CW_COMPARE_NEAR(named(sharp, "islr").value, toDecibels(12.0 / 169), 0.02);
        CW_COMPARE_NEAR(named(sharp, "width").value, (2 - std::sqrt(2)) * 1e-6, 0.01e-6);
        const Pulse filtered({CodeFamily::barker, 1e9, 2e6, 13e-6});
        checkFigure(compress(filtered, Taper::none, "").figures, "pslr", -22.28, 0.5, 0.01);
        CW_COMPARE_NEAR(named(extentFigures(filtered), "time_bandwidth").value, 13, 1e-9);
    }

    static void aFarSidelobeOfALongPulseIsFound() {
        std::vector<Complex> samples(100'001);
        samples.front() = 1;
        samples.back() = 0.5;
        const Compression output = compress(Pulse(played(samples, 1)), Taper::none, "");
        CW_COMPARE_NEAR(named(output.figures, "pslr").value, 2 * toDecibels(0.4), 0.02);
        const auto far = std::ranges::lower_bound(output.curve.x, 9e4) - output.curve.x.begin();
        CW_COMPARE_NEAR(*std::max_element(output.curve.y.begin() + far, output.curve.y.end()),
                        2 * toDecibels(0.4), 0.9);
    }

    static void splitBandsTogetherResolveAsTheWhole() {
        std::vector<Waveform> thirds;
        for (const double offset : {-1, 0, 1}) {
            thirds.push_back({Sweep::up, 9.6e9 + offset * 100e6 / 3, 100e6 / 3, 100e-6});
        }
        const std::vector<Pulse> pulses = pulsesOnOneGrid(thirds);
        QCOMPARE(pulses[0].spectrum.get(), pulses[2].spectrum.get());
        const Compression all =
            compressTogether(pulses, std::array{2.0, 2.0, 2.0}, Taper::none, "");
        checkFigure(all.figures, "width", 8.859e-9, 0.05e-9, 0.005e-9);
        const CrossCorrelation neighbours = crossCorrelate(pulses[0], pulses[1], "");
        QVERIFY(neighbours.curve.x.empty());
        QVERIFY(std::isinf(named(neighbours.figures, "peak_isolation").value));
    }

    static void oppositeChirpsLeakEvenly() {
        const auto pulses = pulsesOnOneGrid(std::array{sweep(Sweep::up), sweep(Sweep::down)});
        const CrossCorrelation leak = crossCorrelate(pulses[0], pulses[1], "");
        const auto middle = std::ranges::lower_bound(leak.curve.x, 0) - leak.curve.x.begin();
        CW_COMPARE_NEAR(amplitudeOf(leak.curve.y[middle]), 1 / std::sqrt(2000), 0.001);
        // Ripple near the ends lifts the peak above that level.
        checkFigure(leak.figures, "peak_isolation", 30.46, 0.5, 0.01);
        checkFigure(leak.figures, "integrated_isolation", 0, 0.01, 0);
    }

    static void halfOverlappingBandsMeetAtADelay() {
        Waveform higher = sweep(Sweep::up);
        higher.center += 50e6;
        const auto pulses = pulsesOnOneGrid(std::array{sweep(Sweep::up), higher});
        const CrossCorrelation leak = crossCorrelate(pulses[0], pulses[1], "");
        CW_COMPARE_NEAR(topOf(leak.curve).first, 5e-6, 2e-9);
        CW_COMPARE_NEAR(named(leak.figures, "peak_isolation").value, 6.02, 0.1);
        CW_COMPARE_NEAR(named(leak.figures, "integrated_isolation").value, 3.01, 0.1);
    }

    static void everyPairMatchesTheDirectSum() {
        std::vector<std::vector<Complex>> codes(4);
        std::vector<Waveform> waveforms;
        for (std::size_t n = 0; n < codes.size(); ++n) {
            for (const double turns : codePhases(CodeFamily::gold, 31, n % 3)) {
                codes[n].insert(codes[n].end(), 16, turns == 0 ? 1.0F : -1.0F);
            }
            waveforms.push_back(played(codes[n], 16e6));
        }
        std::mutex mutex;
        std::map<std::pair<std::size_t, std::size_t>, double> found;
        isolateEveryPair(pulsesOnOneGrid(waveforms), [&](auto a, auto b, Isolation isolation) {
            const std::scoped_lock lock(mutex);
            found[{a, b}] = isolation.peak;
        });
        QCOMPARE(found.size(), 6U);
        for (const auto& [pair, isolation] : found) {
            double highest = 0;
            for (int lag = -495; lag < 496; ++lag) {
                Complex sum;
                for (int i = std::max(lag, 0); i < std::min(496, 496 + lag); ++i) {
                    sum += codes[pair.first][i] * codes[pair.second][i - lag];
                }
                highest = std::max(highest, powerOf(sum / 496.0F));
            }
            CW_COMPARE_NEAR(isolation, -toDecibels(highest), 0.05);
        }
    }

    static void samplesFollowTheSweep() {
        const PulseSamples samples = samplesOf(Pulse(sweep(Sweep::down)));
        const Curve& frequency = samples.frequency.curves.front();
        QVERIFY(frequency.x.front() < -5e-6 && std::isnan(frequency.y.front()));
        for (std::size_t i = 0; i < frequency.x.size(); ++i) {
            if (const double t = frequency.x[i]; std::abs(t) < 4e-6) {
                CW_COMPARE_NEAR(frequency.y[i], -1e13 * t, 2e6);
                const std::complex value(samples.amplitude.curves[0].y[i],
                                         samples.amplitude.curves[1].y[i]);
                CW_VERIFY_BELOW(std::abs(value - std::polar(1.0, -pi * 1e13 * t * t)), 0.05);
            }
        }
    }

    static void aRaisedCosineHasItsPeakToAverageRatio() {
        std::vector<Complex> samples(400);
        for (int i = 0; i < 400; ++i) {
            samples[i] = static_cast<float>(std::pow(std::sin(pi * (i + 0.5) / 400), 2));
        }
        checkFigure(samplesOf(Pulse(played(samples, 1e6))).figures, "peak_to_average",
                    toDecibels(8.0 / 3), 0.01, 0.01);
    }

    static void spectrumAndSpectrogramShowTheSweep() {
        const Pulse pulse(sweep(Sweep::up));
        const Curve spectrum = spectrumOf(pulse, "");
        CW_COMPARE_NEAR(spectrum.x.front(), 9.55e9, 1e5);
        CW_COMPARE_NEAR(spectrum.y[spectrum.y.size() / 2], 0, 0.3);
        CW_COMPARE_NEAR(pulse.occupiedBandwidth(), 98e6, 1e6);
        const auto raster = spectrogramOf(pulse);
        for (const std::size_t column : {60, 192, 300}) {
            std::vector<Complex> values(raster->height());
            raster->read({column, 0, 1, values.size()}, values);
            const auto row = std::ranges::max_element(values, {}, powerOf) - values.begin();
            CW_COMPARE_NEAR(raster->info().y.values.at(row),
                            1e13 * raster->info().x.values.at(column), 0.5e6);
        }
    }

    static void theShortestPulsesHaveEveryView() {
        for (const Waveform& waveform :
             {sweep(Sweep::nonlinear, 1e-10), played({1}, 1e6), played({1, -1}, 1e6),
              played(std::vector<Complex>(5000, 1), 1e6)}) {
            const Pulse pulse(waveform);
            QVERIFY(compress(pulse, Taper::taylor, "").width > 0);
            QVERIFY(!samplesOf(pulse).amplitude.curves[0].x.empty());
            for (const auto& raster :
                 {spectrogramOf(pulse), ambiguityOf(pulse), ambiguityNearPeak(pulse)}) {
                QVERIFY(raster->survey().allFinite && raster->height() > 8);
                CW_COMPARE_NEAR(raster->peak(), 1, 0.002);
            }
        }
    }
};

CW_TEST_SUITE(WaveformFiguresTest)
#include "figures_test.moc"
