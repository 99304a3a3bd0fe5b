#include "core/radar/model/fading.hpp"

#include "core/radar/echo/receiver_plan.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using radar::Fading;

namespace {

using Weights = std::vector<std::complex<double>>;

/// Of every snapshot, as the kernels apply them.
Weights weightsOf(const Fading& fading, int pulse) {
    Weights weights(fading.snapshots());
    const int first = fading.firstOf(pulse / radar::clutterGroup);
    for (int snapshot = first; snapshot < first + fading.terms(); ++snapshot) {
        weights.at(snapshot) = fading.weight(pulse, snapshot);
    }
    return weights;
}

} // namespace

class FadingTest : public QObject {
    Q_OBJECT

private slots:
    static void anyTwoPulsesCorrelateAsAGaussianSpectrumSays() {
        constexpr double center = 0.13;
        for (const int pulses : {1, 2, 37, 101}) {
            for (const double width : {0.0, 1e-6, 1e-3, 0.02, 0.127, 0.128, 0.2, 0.5, 30.0}) {
                const Fading fading(pulses, center, width);
                for (int pair = 0; pair < pulses * pulses; pair += 3) {
                    const Weights a = weightsOf(fading, pair / pulses);
                    const Weights b = weightsOf(fading, pair % pulses);
                    std::complex<double> sum;
                    for (std::size_t i = 0; i < a.size(); ++i) {
                        sum += a[i] * std::conj(b[i]);
                    }
                    const int lag = pair / pulses - pair % pulses;
                    const std::complex<double> expected = std::polar(
                        std::exp(-2 * std::pow(pi * width * lag, 2)), twoPi * center * lag);
                    CW_VERIFY_BELOW(std::abs(sum - expected), 3e-3);
                }
            }
        }
    }

    static void leavesDistantRowsClear() {
        constexpr int pulses = 1021;
        const Fading fading(pulses, 0, 0.01);
        for (const double frequency : {0.1, 0.125, 0.25, 0.49}) {
            Weights response(fading.snapshots());
            for (int pulse = 0; pulse < pulses; ++pulse) {
                const double window = std::pow(std::sin(pi * (pulse + 0.5) / pulses), 4);
                const Weights weights = weightsOf(fading, pulse);
                for (std::size_t i = 0; i < weights.size(); ++i) {
                    response[i] += weights[i] * std::polar(window, twoPi * frequency * pulse);
                }
            }
            double power = 0;
            for (const std::complex<double> value : response) {
                power += std::norm(value) / pulses;
            }
            CW_VERIFY_BELOW(toDecibels(power), -130);
        }
    }

    static void aPulseCostsTheSameInAnyBurst() {
        for (const double width : {0.01, 0.4}) {
            QCOMPARE(Fading(16384, 0, width).terms(), Fading(256, 0, width).terms());
        }
    }
};

CW_TEST_SUITE(FadingTest)
#include "fading_test.moc"
