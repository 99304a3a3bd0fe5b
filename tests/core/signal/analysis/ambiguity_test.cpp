#include "core/signal/analysis/ambiguity.hpp"

#include "core/base/error.hpp"
#include "tests/core/signal/analysis/pulses.hpp"
#include "tests/support/suite.hpp"

#include <random>

using namespace cw;
using namespace cw::test;

namespace {

constexpr double length = 10e-6;
constexpr double band = 100e6;

/// An up-chirp's ambiguity in closed form.
double chirpAmbiguity(double delay, double doppler) {
    const double overlap = std::max(0.0, 1 - std::abs(delay) / length);
    return overlap * std::abs(sinc((doppler + band / length * delay) * length * overlap));
}

Pulse chirp() {
    return Pulse({Sweep::up, 9.6e9, band, length});
}

/// Random phases under a smooth envelope, well within the band.
std::vector<Complex> irregularPulse() {
    std::mt19937 random(3);
    std::uniform_real_distribution<double> uniform(-1, 1);
    std::vector<Complex> samples(200);
    for (int tone = 0; tone < 12; ++tone) {
        const double frequency = 0.15 * uniform(random);
        const double phase = pi * uniform(random);
        for (int i = 0; i < 200; ++i) {
            samples[i] += Complex(std::polar(std::pow(std::sin(pi * (i + 0.5) / 200), 2),
                                             twoPi * frequency * i + phase));
        }
    }
    return samples;
}

/// At a sample rate of 1.
double directSum(const std::vector<Complex>& s, long lag, double doppler) {
    std::complex<double> sum;
    double energy = 0;
    for (long i = 0; i < std::ssize(s); ++i) {
        energy += powerOf(s[i]);
        if (i - lag >= 0 && i - lag < std::ssize(s)) {
            sum += std::complex<double>(s[i] * std::conj(s[i - lag])) *
                   std::polar(1.0, twoPi * doppler * static_cast<double>(i));
        }
    }
    return std::abs(sum) / energy;
}

double cellAt(const Raster& surface, double delay, double doppler) {
    const auto index = [](const Axis& axis, double value) {
        return static_cast<std::size_t>(std::lround((value - axis.start) / axis.step));
    };
    Complex value;
    surface.read(
        {index(surface.info().x.values, delay), index(surface.info().y.values, doppler), 1, 1},
        {&value, 1});
    return value.real();
}

} // namespace

class AmbiguityTest : public QObject {
    Q_OBJECT

private slots:
    // The band's filter takes about 1 % of the chirp.
    static void chirpCutsFollowTheClosedForm() {
        const Pulse pulse = chirp();
        for (const double doppler : {0.0, 33.3e3, -41.7e6}) {
            const Curve cut = cutAlongDelay(pulse, doppler);
            QVERIFY(std::ranges::is_sorted(cut.x) && cut.x.back() > length);
            for (std::size_t i = 0; i < cut.x.size(); ++i) {
                CW_COMPARE_NEAR(amplitudeOf(cut.y[i]), chirpAmbiguity(cut.x[i], doppler), 0.02);
            }
        }
        for (const double delay : {0.0, 3.217e-6}) {
            const Curve cut = cutAlongDoppler(pulse, delay);
            CW_COMPARE_NEAR(topOf(cut).first, -band / length * delay, 0.1 / length);
            for (std::size_t i = 0; i < cut.x.size(); ++i) {
                CW_COMPARE_NEAR(amplitudeOf(cut.y[i]), chirpAmbiguity(delay, cut.x[i]), 0.02);
            }
        }
        QVERIFY(cutAlongDelay(pulse, 1.1 * band).x.empty());
        QVERIFY(cutAlongDoppler(pulse, -1.1 * length).x.empty());
    }

    static void chirpSurfacesFollowTheClosedForm() {
        const auto near = ambiguityNearPeak(chirp());
        const std::vector<Complex> values = near->values();
        for (std::size_t i = 0; i < values.size(); ++i) {
            CW_COMPARE_NEAR(values[i].real(),
                            chirpAmbiguity(near->info().x.values.at(i % near->width()),
                                           near->info().y.values.at(i / near->width())),
                            0.02);
        }
        const auto whole = ambiguityOf(chirp());
        CW_COMPARE_NEAR(whole->peak(), 1, 1e-4);
        for (const double part : {-0.8, -0.31, 0.12, 0.57}) {
            CW_COMPARE_NEAR(cellAt(*whole, part * length, -part * band), 1 - std::abs(part), 0.025);
            CW_VERIFY_BELOW(cellAt(*whole, part * length, part * band), 0.01);
        }
    }

    static void cutsMatchTheDirectSum() {
        const std::vector<Complex> samples = irregularPulse();
        const Pulse pulse(played(samples, 1));
        const Curve alongDoppler = cutAlongDoppler(pulse, -17);
        for (std::size_t i = 0; i < alongDoppler.x.size(); i += 7) {
            if (std::abs(alongDoppler.x[i]) < 0.5) {
                CW_COMPARE_NEAR(amplitudeOf(alongDoppler.y[i]),
                                directSum(samples, -17, alongDoppler.x[i]), 1e-4);
            }
        }
        const Curve alongDelay = cutAlongDelay(pulse, 0.0437);
        int compared = 0;
        for (std::size_t i = 0; i < alongDelay.x.size(); ++i) {
            if (const long lag = std::lround(alongDelay.x[i]);
                std::abs(alongDelay.x[i] - static_cast<double>(lag)) < 1e-6) {
                CW_COMPARE_NEAR(amplitudeOf(alongDelay.y[i]), directSum(samples, lag, 0.0437),
                                1e-4);
                ++compared;
            }
        }
        QVERIFY(compared > 300);
    }

    static void volumeIsOne() {
        const Pulse pulse({CodeFamily::barker, 0, 2, 13});
        double volume = 0;
        for (int step = -52; step <= 52; ++step) {
            const Curve cut = cutAlongDelay(pulse, step / 26.0);
            for (std::size_t i = 1; i < cut.x.size(); ++i) {
                volume += fromDecibels(cut.y[i]) * (cut.x[i] - cut.x[i - 1]) / 26;
            }
        }
        CW_COMPARE_NEAR(volume, 1, 0.002);
    }

    // Each spike of a pulse train is far smaller than a cell, and most shifts go uncomputed.
    static void spikesOfALongTrainSurvive() {
        constexpr int interval = 2003;
        std::vector<Complex> train(std::size_t{10} * interval);
        for (int i = 0; i < 10 * interval; ++i) {
            train[i] = i % interval < 8 ? 1 : 0;
        }
        const auto surface = ambiguityOf(Pulse(played(train, 1)));
        for (const auto& [pulses, lines] : {std::pair{0, 0}, {3, 0}, {-2, 37}, {5, -101}}) {
            const double doppler = static_cast<double>(lines) / interval;
            const double exact = directSum(train, long{pulses} * interval, doppler);
            CW_COMPARE_NEAR(
                toDecibels(std::pow(cellAt(*surface, pulses * interval, doppler) / exact, 2)), 0,
                1);
        }
    }

    static void stopsWhenAsked() {
        // NOLINTNEXTLINE(misc-const-correctness): the standard's request_stop is not const
        std::stop_source stop;
        stop.request_stop();
        QVERIFY_THROWS_EXCEPTION(Cancelled, ambiguityOf(chirp(), stop.get_token()));
        QVERIFY_THROWS_EXCEPTION(Cancelled, ambiguityNearPeak(chirp(), stop.get_token()));
    }
};

CW_TEST_SUITE(AmbiguityTest)
#include "ambiguity_test.moc"
