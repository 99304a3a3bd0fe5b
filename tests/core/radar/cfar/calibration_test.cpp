#include "core/radar/cfar/calibration.hpp"
#include "core/signal/taper.hpp"
#include "tests/core/radar/cfar/noise_bench.hpp"
#include "tests/support/suite.hpp"

#include <numeric>
#include <random>

using namespace cw;
using namespace cw::radar;
using namespace cw::test;

namespace {

/// That an exponential cell passes `factor` times the mean of n others, and that this half is the
/// smaller beside another of m cells.
double smallerHalfRate(int n, int m, double factor) {
    double sum = 0;
    double term = std::pow(n / (n + m + factor), n);
    for (int k = 0; k < m; ++k) {
        sum += term;
        term *= (n + k) / (k + 1.0) * m / (n + m + factor);
    }
    return sum;
}

/// The closed forms for independent cells, in a window along range.
double independentRate(const CfarPlan& cfar, int ranges, int range) {
    const auto cellsWithin = [&](int room) {
        return std::max(std::min(room, cfar.window.rangeReach) - cfar.window.rangeGuard, 0);
    };
    const int before = cfar.beforeWeight[range] > 0 ? cellsWithin(range) : 0;
    const int after = cfar.afterWeight[range] > 0 ? cellsWithin(ranges - 1 - range) : 0;
    const double factor = cfar.factor[range];
    const auto averaging = [&](int cells) { return std::pow(1 + factor / cells, -cells); };
    if (cfar.method == CfarMethod::orderedStatistic) {
        const int cells = cellsWithin(range) + cellsWithin(ranges - 1 - range);
        double rate = 1;
        for (int i = 0; i < cfar.rank[range]; ++i) {
            rate /= 1 + factor / (cells - i);
        }
        return rate;
    }
    if (cfar.method == CfarMethod::cellAveraging || before * after == 0) {
        return averaging(before + after);
    }
    const double smaller =
        smallerHalfRate(before, after, factor) + smallerHalfRate(after, before, factor);
    return cfar.method == CfarMethod::smallestOf ? smaller
                                                 : averaging(before) + averaging(after) - smaller;
}

using Rows = std::vector<std::vector<double>>;

Rows choleskyOf(Rows matrix) {
    for (std::size_t i = 0; i < matrix.size(); ++i) {
        for (std::size_t j = 0; j <= i; ++j) {
            const double rest = matrix[i][j] - std::inner_product(matrix[i].data(), &matrix[i][j],
                                                                  matrix[j].begin(), 0.0);
            matrix[i][j] = i == j ? std::sqrt(rest) : rest / matrix[j][j];
        }
    }
    return matrix;
}

/// The training cells of a guard of 2 as sums over white noise, when each axis is smoothed by
/// 1 2 1, as by Hann's window. The half before the cell under test comes first.
Rows smoothedCells(const CfarWindow& window) {
    const int height = 2 * window.dopplerReach + 3;
    const int width = 2 * window.rangeReach + 3;
    const std::array taps{1 / std::sqrt(6.0), 2 / std::sqrt(6.0), 1 / std::sqrt(6.0)};
    Rows cells;
    for (int r = -window.rangeReach; r <= window.rangeReach; ++r) {
        for (int d = -window.dopplerReach; d <= window.dopplerReach; ++d) {
            if (std::abs(r) > 2 || std::abs(d) > 2) {
                auto& cell = cells.emplace_back(height * width);
                for (int i = 0; i < 9; ++i) {
                    cell[(r + window.rangeReach + i / 3) * height + d + window.dopplerReach +
                         i % 3] = taps[i / 3] * taps[i % 3];
                }
            }
        }
    }
    return cells;
}

/// Draws the powers of cells whose density is tilted by exp(-tilt x the sum of the first `tilted`).
class TiltedCells {
public:
    TiltedCells(const Rows& cells, std::size_t tilted, double tilt) {
        Rows covariance(cells.size(), std::vector<double>(cells.size()));
        for (std::size_t i = 0; i < cells.size(); ++i) {
            for (std::size_t j = 0; j < cells.size(); ++j) {
                covariance[i][j] =
                    std::inner_product(cells[i].begin(), cells[i].end(), cells[j].begin(), 0.0);
            }
        }
        // A tilt on one cell is a measurement of it that read 0.
        for (std::size_t k = 0; k < tilted; ++k) {
            const std::vector<double> shared = covariance[k];
            const double gain = 1 + tilt * shared[k];
            scale /= gain;
            for (std::size_t i = 0; i < cells.size(); ++i) {
                for (std::size_t j = 0; j < cells.size(); ++j) {
                    covariance[i][j] -= tilt * shared[i] * shared[j] / gain;
                }
            }
        }
        root_ = choleskyOf(covariance);
    }

    [[nodiscard]] std::vector<double> draw(const Complex* noise) const {
        const auto* parts = reinterpret_cast<const float*>(noise);
        std::vector<double> powers(root_.size());
        for (std::size_t i = 0; i < root_.size(); ++i) {
            const double* weights = root_[i].data();
            double real = 0;
            double imag = 0;
            for (std::size_t j = 0; j <= i; ++j) {
                real += weights[j] * parts[2 * j];
                imag += weights[j] * parts[2 * j + 1];
            }
            powers[i] = real * real + imag * imag;
        }
        return powers;
    }

    /// The mean of the tilt's factor.
    double scale = 1;

private:
    Rows root_;
};

/// By importance sampling. Smallest-of is twice the rate at which the first half is the smaller.
double sampledRate(const CfarPlan& cfar, int range) {
    constexpr int draws = 10000;
    const Rows cells = smoothedCells(cfar.window);
    const auto count = std::ssize(cells);
    const auto half = count / 2;
    const bool smallest = cfar.method == CfarMethod::smallestOf;
    const double factor = cfar.factor[range];
    const double tilt = factor / static_cast<double>(smallest ? half : count);
    const TiltedCells tilted(cells, smallest ? half : count, tilt);
    const std::vector<Complex> noise = whiteNoise(draws * count);
    double sum = 0;
    for (int i = 0; i < draws; ++i) {
        std::vector<double> powers = tilted.draw(&noise[i * count]);
        const double b = std::reduce(powers.begin(), powers.begin() + half);
        const double a = std::reduce(powers.begin() + half, powers.end());
        double statistic = (b + a) / static_cast<double>(count);
        if (cfar.method == CfarMethod::greatestOf) {
            statistic = std::max(b, a) / static_cast<double>(half);
        } else if (cfar.method == CfarMethod::orderedStatistic) {
            std::ranges::nth_element(powers, powers.begin() + cfar.rank[range] - 1);
            statistic = powers[cfar.rank[range] - 1];
        }
        sum += smallest ? 2.0 * static_cast<int>(b < a)
                        : std::exp(tilt * (b + a) - factor * statistic);
    }
    return tilted.scale * sum / draws;
}

} // namespace

class CalibrationTest : public QObject {
    Q_OBJECT

private slots:
    static void matchesClosedFormsInEveryColumn() {
        for (const CfarMethod method : cfarMethods) {
            for (const double rate : {0.1, 1e-3, 1e-6, 1e-12}) {
                for (const int reach : {5, 18, 128}) {
                    for (const int ranges : {21, 300}) {
                        const CfarPlan cfar =
                            calibrate(plainPlan(ranges, 2), {method, {2, reach, 0, 0}, rate});
                        for (int range = 0; range < ranges; ++range) {
                            CW_COMPARE_NEAR(independentRate(cfar, ranges, range) / rate, 1, 0.06);
                        }
                    }
                }
            }
        }
    }

    static void matchesFishersRatioForLooks() {
        // scipy.stats.f.isf(1e-9, 2 * looks, 2 * 16 * looks)
        for (const auto& [looks, expected] :
             {std::pair{2, 17.447475}, {8, 5.337682}, {1000, 1.208991}}) {
            ChainPlan plan = plainPlan(64, 2);
            plan.looks = looks;
            const CfarPlan cfar = calibrate(plan, {CfarMethod::cellAveraging, {1, 9, 0, 0}, 1e-9});
            CW_COMPARE_NEAR(cfar.factor[32] / expected, 1, 1e-3);
        }
    }

    static void matchesImportanceSamplingOnCorrelatedCells() {
        ChainPlan plan = plainPlan(64, 32);
        plan.range = {3, {1, 2, 1}};
        const std::vector<double> hann = taperWeights(Taper::hann, 32);
        plan.fft.window.assign(hann.begin(), hann.end());
        for (const CfarMethod method : cfarMethods) {
            for (const auto& [window, rate] :
                 {std::pair{CfarWindow{2, 18, 0, 0}, 1e-6}, {{2, 6, 2, 3}, 1e-8}}) {
                const CfarPlan cfar = calibrate(plan, {method, window, rate});
                CW_COMPARE_NEAR(sampledRate(cfar, 32) / rate, 1, 0.2);
                // Factors for independent cells would miss by far.
                const CfarPlan naive = calibrate(plainPlan(64, 32), {method, window, rate});
                CW_VERIFY_BELOW(naive.factor[32] * 1.1, cfar.factor[32]);
            }
        }
    }

    static void leavesOutAShortHalf() {
        const CfarPlan cfar = calibrate(plainPlan(100, 2), {CfarMethod::smallestOf, {2, 18, 0, 0}});
        QCOMPARE(cfar.beforeWeight[9], 0.0F);
        QCOMPARE(cfar.beforeWeight[10], 1 / 8.0F);
        QCOMPARE(cfar.afterWeight[9], 1 / 16.0F);
        QCOMPARE(cfar.afterWeight[90], 0.0F);
    }

    static void givesFiniteFactorsForAnyWindow() {
        std::mt19937 random(1);
        const auto upTo = [&](int most) { return static_cast<int>(random() % (most + 1)); };
        for (int trial = 0; trial < 100; ++trial) {
            ChainPlan plan = plainPlan(12 + upTo(40), 16 << upTo(2));
            plan.pulses = 3 + upTo(13);
            plan.fft.window.resize(plan.pulses);
            plan.cancellerOrder = upTo(2);
            plan.looks = 1 << (upTo(1) * upTo(9));
            plan.range.taps = 1 + upTo(20);
            plan.range.filters.assign(plan.range.taps, 1);
            CfarWindow window{upTo(3), 0, upTo(2), 0};
            window.rangeReach = window.rangeGuard + 1 + upTo(4);
            window.dopplerReach = window.dopplerGuard + upTo(2);
            const CfarPlan cfar =
                calibrate(plan, {cfarMethods[trial % 4], window, std::pow(10, -1 - upTo(11)),
                                 0.25 + upTo(7) / 10.0});
            for (const auto& factors : {cfar.factor, cfar.meanFactor}) {
                QVERIFY2(std::ranges::all_of(factors, [](float f) { return f > 0 && f < 1e30F; }),
                         qPrintable(QString::number(trial)));
            }
        }
    }
};

CW_TEST_SUITE(CalibrationTest)
#include "calibration_test.moc"
