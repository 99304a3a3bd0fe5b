#include "core/base/error.hpp"
#include "core/signal/coherence.hpp"
#include "tests/support/suite.hpp"
#include "tests/ui/rasters.hpp"

using namespace cw;
using test::rasterOf;

namespace {

constexpr std::size_t width = 150;
constexpr std::size_t height = 101;

double fringeAt(std::size_t x, std::size_t y) {
    return 0.9 * static_cast<double>(x) - 0.37 * static_cast<double>(y) + 1;
}

/// Two speckles with a known correlation, and fringes between them.
Interference speckles(float correlation, std::size_t window) {
    std::mt19937 random(1);
    std::normal_distribution<float> normal;
    const auto draw = [&](auto, auto) { return Complex{normal(random), normal(random)}; };
    const auto first = rasterOf(width, height, draw);
    const std::vector<Complex> values = first->values();
    const auto second = rasterOf(width, height, [&](std::size_t x, std::size_t y) {
        return (correlation * values[y * width + x] +
                std::sqrt(1 - correlation * correlation) * draw(x, y)) *
               Complex(std::polar(1.0, -fringeAt(x, y)));
    });
    return interfere(*first, *second, window);
}

double meanOf(const Raster& raster) {
    double sum = 0;
    for (const Complex cell : raster.values()) {
        sum += cell.real();
    }
    return sum / (width * height);
}

} // namespace

class CoherenceTest : public QObject {
    Q_OBJECT

private slots:
    static void followsSteadyFringesToTheEdges() {
        const auto [interferogram, coherence] = speckles(1, 7);
        const std::vector<Complex> phases = interferogram->values();
        const std::vector<Complex> coherences = coherence->values();
        for (std::size_t i = 0; i < phases.size(); ++i) {
            const double error = std::arg(phases[i]) - fringeAt(i % width, i / width);
            CW_COMPARE_NEAR(std::remainder(error, twoPi), 0, 0.03);
            CW_COMPARE_NEAR(coherences[i].real(), 1, 2e-3);
        }
        QVERIFY(interferogram->info().isOfPhase && holdsFractions(coherence->info()));
    }

    static void findsAKnownCorrelation() {
        CW_COMPARE_NEAR(meanOf(*speckles(0.6F, 11).coherence), 0.6, 0.01);
        // Unrelated values give sqrt(pi / 4 N) over N cells.
        CW_COMPARE_NEAR(meanOf(*speckles(0, 7).coherence), std::sqrt(pi / (4 * 49)), 0.01);
    }

    static void emptyAndBrokenCellsGiveZero() {
        const auto half = rasterOf(40, 9, [](std::size_t x, std::size_t y) {
            const float broken = y == 4 ? std::nanf("") : 0;
            return x < 10 ? 1e30F : broken;
        });
        const std::vector<Complex> values = interfere(*half, *half, 3).coherence->values();
        for (std::size_t i = 0; i < values.size(); ++i) {
            CW_COMPARE_NEAR(values[i].real(), i % 40 <= 10 ? 1 : 0, 1e-6);
        }
    }

    static void refusesOtherSizesAndStops() {
        const auto image = test::staircase();
        QVERIFY_THROWS_EXCEPTION(InputError, interfere(*image, *test::speckle(1), 7));
        const std::stop_source stop;
        stop.request_stop();
        QVERIFY_THROWS_EXCEPTION(Cancelled, interfere(*image, *image, 7, {}, stop.get_token()));
    }
};

CW_TEST_SUITE(CoherenceTest)
#include "coherence_test.moc"
