#include "core/radar/cfar/calibration.hpp"
#include "core/radar/cfar/theory.hpp"
#include "tests/core/radar/cfar/noise_bench.hpp"
#include "tests/support/suite.hpp"

#include <random>

using namespace cw;
using namespace cw::radar;
using namespace cw::test;

namespace {

/// Gives each stream's middle range a target at rest, with that mean SNR in its cell.
std::vector<Complex> noiseWithTargets(const ChainPlan& plan, int streams, int swerling,
                                      double snr) {
    std::vector<Complex> samples = whiteNoise(streams * plan.samplesPerStream());
    std::mt19937 random(1);
    const int shape = swerling == 3 ? 2 : 1;
    std::gamma_distribution crossSection(1.0 * shape, 1.0 / shape);
    for (int stream = 0; stream < streams; stream += plan.looks) {
        const double power = snr / plan.pulses * (swerling == 0 ? 1 : crossSection(random));
        for (int line = 0; line < plan.looks * plan.pulses; ++line) {
            samples[(stream * plan.pulses + line) * plan.samples + plan.ranges / 2] +=
                static_cast<float>(std::sqrt(power));
        }
    }
    return samples;
}

} // namespace

class TheoryTest : public QObject {
    Q_OBJECT

private slots:
    static void needsTheTextbookSnr() {
        // For a probability of 0.9 at a rate of 1e-6, from one pulse.
        for (const auto& [swerling, decibels] :
             {std::pair{0, 13.2}, {1, 21.1}, {2, 21.1}, {3, 17.3}, {4, 17.3}}) {
            CW_COMPARE_NEAR(toDecibels(requiredSnr(swerling, 0.9, fixedThreshold(1e-6, 1))),
                            decibels, 0.05);
        }
    }

    static void matchesSciPy() {
        // scipy.stats.ncx2.sf, integrated over the cross-section by scipy.integrate.quad.
        struct Case {
            int swerling;
            int looks;
            double rate;
            double decibels;
            double probability;
        };
        for (const Case& c : {Case{0, 1, 1e-6, 11, 0.444041}, Case{0, 10, 1e-6, 4, 0.600405},
                              Case{0, 500, 1e-9, -5, 0.660316}, Case{1, 8, 1e-6, 10, 0.761040},
                              Case{1, 1, 0.1, 0, 0.316228}, Case{3, 1, 1e-12, 17, 0.699493},
                              Case{3, 30, 1e-6, 3, 0.681541}}) {
            CW_COMPARE_NEAR(detectionProbability(c.swerling, fromDecibels(c.decibels),
                                                 fixedThreshold(c.rate, c.looks)),
                            c.probability, 1e-5);
        }
    }

    static void runsFromTheRateToCertainty() {
        for (const int swerling : {0, 1, 3}) {
            const Threshold threshold = fixedThreshold(1e-12, 4);
            CW_COMPARE_NEAR(detectionProbability(swerling, 0, threshold) / 1e-12, 1, 1e-2);
            CW_COMPARE_NEAR(detectionProbability(swerling, 1e12, threshold), 1, 1e-9);
        }
    }

    static void includesTheLossOfCellAveraging() {
        for (const int cells : {2, 16, 64}) {
            ChainPlan plan = plainPlan(100, 2);
            plan.cfar = calibrate(plan, {CfarMethod::cellAveraging, {0, cells / 2, 0, 0}, 1e-6});
            const auto exactSnr = [&](double probability) {
                return (std::pow(1e-6, -1.0 / cells) - 1) /
                           (std::pow(probability, -1.0 / cells) - 1) -
                       1;
            };
            CW_COMPARE_NEAR(detectionProbability(1, exactSnr(0.8), cfarThreshold(plan)), 0.8, 3e-3);
            CW_COMPARE_NEAR(cfarLoss(plan),
                            toDecibels(exactSnr(0.5) / (std::log(1e-6) / std::log(0.5) - 1)), 0.03);
        }
    }

    static void countsBursts() {
        const Threshold threshold = fixedThreshold(1e-6, 1);
        const std::vector<Chance> bursts(3, {30, threshold});
        const double one = std::pow(1e-6, 1 / 31.0);
        CW_COMPARE_NEAR(detectionProbability(2, bursts, 2), one * one * (3 - 2 * one), 1e-6);
        // By SciPy, as above.
        CW_COMPARE_NEAR(detectionProbability(1, bursts, 2), 0.641112, 1e-5);
        CW_COMPARE_NEAR(detectionProbability(3, bursts, 2), 0.770527, 1e-5);
        QCOMPARE(detectionProbability(0, bursts, 4), 0.0);
    }

    static void predictsTheChain() {
        constexpr int trials = 4000;
        for (const CfarMethod method : cfarMethods) {
            for (const auto& [swerling, looks] : {std::pair{0, 1}, {1, 1}, {3, 2}}) {
                ChainPlan plan = plainPlan(32, 2);
                plan.looks = looks;
                plan.cfar = calibrate(plan, {method, {1, 13, 0, 0}, 1e-6});
                const Threshold threshold = cfarThreshold(plan, 1, 16);
                const double snr = requiredSnr(swerling, 0.6, threshold);
                for (const auto& backend : backends()) {
                    const double seen =
                        Processed(plan, *backend,
                                  noiseWithTargets(plan, trials * looks, swerling, snr))
                            .rate(
                                [](int doppler, int range) { return doppler == 1 && range == 16; });
                    CW_COMPARE_NEAR(toDecibels(requiredSnr(swerling, seen, threshold) / snr), 0,
                                    0.3);
                }
            }
        }
    }
};

CW_TEST_SUITE(TheoryTest)
#include "theory_test.moc"
