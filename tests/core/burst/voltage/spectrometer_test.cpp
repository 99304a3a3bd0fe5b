#include "core/base/random.hpp"
#include "core/burst/voltage/spectrometer.hpp"
#include "tests/core/burst/voltage/spectra.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::burst;
using test::Spectra;

namespace {

using Wide = std::complex<double>;
/// Of a sample and a row.
using Signal = std::function<Wide(std::int64_t, int)>;

class Tabled final : public Voltages {
public:
    Tabled(VoltageInfo info, const Signal& signal) : info_(std::move(info)) {
        for (int row = 0; row < info_.channels() * info_.polarizations; ++row) {
            for (std::int64_t n = 0; n < info_.samples; ++n) {
                values_.emplace_back(signal(n, row));
            }
        }
    }

    [[nodiscard]] const VoltageInfo& info() const override { return info_; }
    void read(const VoltageRows& rows) const override {
        for (int row = 0; row < rows.rows; ++row) {
            const int stream = rows.firstChannel * info_.polarizations + row;
            std::copy_n(&values_.at(stream * info_.samples + rows.first), rows.count,
                        rows.row(row).begin());
        }
    }

private:
    VoltageInfo info_;
    std::vector<Complex> values_;
};

std::shared_ptr<const Source> spectrometer(const VoltageInfo& info, SpectrometerSettings settings,
                                           const Signal& signal) {
    return makeSpectrometer(std::make_shared<Tabled>(info, signal),
                            planSpectrometer(info, settings));
}

Wide noise(std::int64_t n, int row) {
    static const Random random(1, "test");
    return random.complexNormal(n * 16 + row);
}

/// The impulse response of a root raised cosine, at t symbols (Proakis, Digital Communications).
double rootRaisedCosine(double t) {
    t += 1e-7; // off its removable poles
    const double b = fineRollOff;
    return (std::sin(pi * t * (1 - b)) + 4 * b * t * std::cos(pi * t * (1 + b))) /
           (pi * t * (1 - 16 * b * b * t * t));
}

/// A tone that follows the law of dispersion down through the channels, and passes `reference`
/// hertz at `time`. Its phase is the integral of f(t) = sqrt(k DM / t).
Signal whistle(const VoltageInfo& info, double dm, double reference, double time) {
    return [=](std::int64_t n, int row) {
        const double strength = 4148.808e12 * dm;
        const double t =
            static_cast<double>(n) / info.rate - time + strength / (reference * reference);
        const double center = info.frequencies[row / info.polarizations];
        const double sign = info.lowerSideband ? -1 : 1;
        if (std::abs(std::sqrt(strength / t) - center) > info.channelWidth() / 2) {
            return Wide();
        }
        const double turns = sign * (2 * std::sqrt(strength * t) - center * t);
        return info.isReal ? Wide(std::cos(twoPi * (turns + static_cast<double>(n) / 4)))
                           : std::polar(1.0, twoPi * turns);
    };
}

} // namespace

class SpectrometerTest : public QObject {
    Q_OBJECT

private slots:
    static void averagesStokesI() {
        const VoltageInfo info{{100e6, 101e6}, 1e6, 2, 30000};
        const Spectra spectra(*spectrometer(info, {0, 1, 5}, noise));
        QCOMPARE(spectra.samples, 6000);
        QCOMPARE(spectra.band, (Band{{101e6, 100e6}, 1e6, 5e-6, 0}));
        for (std::int64_t i = 1; i < spectra.samples; ++i) {
            double sum = 0;
            for (std::int64_t n = 5 * i - 2; n <= 5 * i + 2; ++n) {
                sum += std::norm(noise(n, 2)) + std::norm(noise(n, 3));
            }
            CW_COMPARE_NEAR(spectra.at(i, 0), sum / 5, 1e-5);
        }
    }

    static void equalsAWindowedDft() {
        for (const auto& [fine, lower] : {std::pair(4, false), {3, true}}) {
            const VoltageInfo info{{100e6}, 1e6, 1, 20000, lower};
            const Spectra spectra(*spectrometer(info, {0, fine, 3}, noise));
            for (int channel = 0; channel < fine; ++channel) {
                const double turns =
                    (spectra.band.frequencies[channel] - 100e6) / (lower ? -1e6 : 1e6);
                for (int i = 100; i < 1500; i += 37) {
                    double power = 0;
                    for (int m = 3 * i - 1; m <= 3 * i + 1; ++m) {
                        Wide sum;
                        for (int d = -100 * fine; d <= 100 * fine; ++d) {
                            sum += noise(m * fine + d, 0) * rootRaisedCosine(1.0 * d / fine) *
                                   std::polar(1.0, -twoPi * turns * d);
                        }
                        power += std::norm(sum) / (3 * fine);
                    }
                    CW_COMPARE_NEAR(spectra.at(i, channel), power, 0.005);
                }
            }
        }
    }

    // An unwindowed transform leaks -4 to -13 dB into the next channel.
    static void keepsAToneInItsChannel() {
        for (const bool lower : {false, true}) {
            for (const double offset : {0.0, 0.2137, -0.4013}) {
                const VoltageInfo info{{100e6}, 16e3, 1, 1 << 16, lower};
                const double turns = (2.5 + offset) / (lower ? -16 : 16);
                const Spectra spectra(*spectrometer(info, {0, 16, 1}, [&](std::int64_t n, int) {
                    return std::polar(1.0, twoPi * turns * static_cast<double>(n));
                }));
                QCOMPARE(spectra.band.frequencies[5], 100e6 + 2500);
                for (std::int64_t i = 32; i < spectra.samples - 32; ++i) {
                    CW_COMPARE_NEAR(spectra.at(i, 5), 16, 0.05);
                    for (const int other : {0, 3, 4, 6, 7, 15}) {
                        CW_VERIFY_BELOW(toDecibels(spectra.at(i, other) / 16), -50);
                    }
                }
            }
        }
    }

    static void collapsesAChirpToOneSample() {
        for (const bool lower : {false, true}) {
            const VoltageInfo info{{150e6}, 1e6, 1, 60000, lower};
            const Signal signal = whistle(info, 2, 150e6, 31000e-6);
            const Spectra coherent(*spectrometer(info, {2, 1, 1}, signal));
            QCOMPARE(coherent.band.coherentDm, 2);
            CW_COMPARE_NEAR(coherent.sum(0), 4917, 5); // 8.3 us DM MHz / GHz^3
            CW_VERIFY_BELOW(0.98 * coherent.sum(0), coherent.at(31000, 0));
        }
    }

    static void keepsTheDelaysBetweenChannels_data() {
        QTest::addColumn<bool>("lower");
        QTest::addColumn<bool>("real");
        QTest::addColumn<int>("average");
        QTest::newRow("upper") << false << false << 1;
        QTest::newRow("lower, even average") << true << false << 2;
        QTest::newRow("real upper") << false << true << 1;
        QTest::newRow("real lower") << true << true << 1;
    }

    static void keepsTheDelaysBetweenChannels() {
        QFETCH(const bool, lower);
        QFETCH(const bool, real);
        QFETCH(const int, average);
        const int scale = real ? 2 : 1;
        const VoltageInfo info{{150e6, 151e6}, scale * 1e6, 1, std::int64_t{scale} * 40000,
                               lower,          real};
        const double top = 151.5e6 - 1e6 / 16;
        const Spectra spectra(*spectrometer(info, {2, 8, average}, whistle(info, 2, top, 0.0123)));
        QCOMPARE(spectra.band.frequencies[0], top);
        double bias = 0;
        for (int channel = 0; channel < 16; ++channel) {
            const double expected =
                0.0123 / spectra.band.sampleTime + spectra.band.delay(2, channel);
            double sum = 0;
            double moment = 0;
            for (auto i = std::lround(expected) - 3; i <= std::lround(expected) + 3; ++i) {
                sum += spectra.at(i, channel);
                moment += spectra.at(i, channel) * static_cast<double>(i);
            }
            // Without coherent dedispersion, it would cross a channel in 77 fine samples.
            CW_VERIFY_BELOW(0.9 * spectra.sum(channel), sum);
            // The centroid of so sharp a pulse leans to the nearest sample.
            CW_COMPARE_NEAR(moment / sum, expected, 0.3);
            bias += (moment / sum - expected) / 16;
        }
        CW_COMPARE_NEAR(bias, 0, 0.07);
    }

    static void obeysTheRadiometerEquation() {
        const VoltageInfo info{{150e6}, 1e6, 2, 1 << 18};
        const Spectra spectra(*spectrometer(info, {20, 8, 16}, noise));
        const double expected =
            1 / std::sqrt(2 * spectra.band.channelWidth * spectra.band.sampleTime);
        double count = 0;
        double sum = 0;
        double squares = 0;
        for (const double value : spectra.values) {
            count += value > 0 ? 1 : 0;
            sum += value;
            squares += (value > 0 ? std::pow(value - 2, 2) : 0);
        }
        CW_COMPARE_NEAR(sum / count, 2, 0.01);
        CW_COMPARE_NEAR(std::sqrt(squares / count) / 2, expected, 0.02 * expected);
    }

    static void ignoresHowReadsAreCut() {
        VoltageInfo info{{150e6, 151e6, 152e6}, 1e6, 2, 50000};
        for (const SpectrometerSettings settings :
             {SpectrometerSettings{1, 4, 7}, {0, 1, 1}, {0.1, 1, 9000}}) {
            info.interleaved = false;
            const Spectra whole(*spectrometer(info, settings, noise));
            info.interleaved = true;
            const auto source = spectrometer(info, settings, noise);
            for (std::int64_t end = whole.samples; end > 0; end -= 333) {
                const std::int64_t first = std::max<std::int64_t>(end - 333, 0);
                std::vector<float> part((end - first) * whole.band.channels());
                source->read(first, std::as_writable_bytes(std::span(part)));
                QVERIFY(std::equal(part.begin(), part.end(),
                                   &whole.values[first * whole.band.channels()]));
            }
        }
    }

    static void losesTheSpectraThatAGapOrAnEndReaches() {
        VoltageInfo info{{150e6}, 1e6, 1, 200000};
        info.gaps = {{90000, 100000}};
        const Spectra spectra(*spectrometer(info, {2, 2, 512}, [](std::int64_t n, int row) {
            return n >= 90000 && n < 100000 ? Wide() : noise(n, row);
        }));
        int lost = 0;
        for (std::int64_t i = 0; i < spectra.samples; ++i) {
            lost += spectra.at(i, 0) == 0 ? 1 : 0;
            QVERIFY(spectra.at(i, 0) == 0 || std::abs(spectra.at(i, 0) - 1) < 0.2);
        }
        // Each of the four edges spoils half a sweep of 2.5 ms, and a little more.
        QVERIFY(lost >= 15 && lost <= 21);
    }

    static void choosesChannelsAndAveraging() {
        const VoltageInfo wide{{1400e6}, 400e6, 2, std::int64_t{1} << 34};
        const Band blind = planSpectrometer(wide, {}).band;
        QCOMPARE(blind.channels(), 2048);
        CW_COMPARE_NEAR(blind.sampleTime, 81.92e-6, 1e-12);
        const Band aimed = planSpectrometer(wide, {500}).band;
        CW_VERIFY_BELOW(aimed.sampleTime, 20e-6);
        const VoltageInfo brief{{320e6}, 16e6, 2, 1 << 20};
        QVERIFY(planSpectrometer(brief, {}).spectra >= 2048);
    }

    static void refusesWhatItCannotHold() {
        const auto refusal = [](const VoltageInfo& info, SpectrometerSettings settings) {
            return test::refusal([&] { planSpectrometer(info, settings); });
        };
        VoltageInfo info{{1400e6}, 400e6, 2, std::int64_t{1} << 34};
        CW_VERIFY_CONTAINS(refusal(info, {500, 1, 1}), "raise voltage.channels above 1");
        info.samples = 1000;
        CW_VERIFY_CONTAINS(refusal(info, {500, 4096, 1}), "there are only 2.5");
        info.frequencies = {1400};
        CW_VERIFY_CONTAINS(refusal(info, {0, 4, 1}), "below 0 Hz");
        info = {std::vector(768, 40e6), 195312.5, 2, 1 << 30};
        CW_VERIFY_CONTAINS(refusal(info, {100, 1, 1}), "raise voltage.average");
        CW_VERIFY_CONTAINS(refusal(info, {0, 128, 1}), "lower voltage.channels");
    }
};

CW_TEST_SUITE(SpectrometerTest)
#include "spectrometer_test.moc"
