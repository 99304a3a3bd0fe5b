#include "app/bench/direct_sums.hpp"
#include "core/base/random.hpp"
#include "tests/support/direct_image.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using test::earth;
using test::gridOf;
using test::moon;
using test::Setup;

namespace {

/// Focuses dense random samples on every target and compares pixels all over the image, its
/// corners too, with the direct sum.
void checkAgainstDirectSum(const Setup& setup, const sar::ImageGrid& grid, int pixels) {
    const sar::Collection collection = test::simulationOf(setup).collection;
    const std::vector<Complex> samples = test::randomSamples(collection);
    const test::DirectImage direct(collection, samples, {grid}, pixels);
    test::MemoryCube cube(collection, samples);
    test::onEveryTarget([&](const std::shared_ptr<Backend>& backend) {
        const std::vector<Complex> image =
            sar::process(test::focusJob(&cube, {grid}), test::contextFor(backend)).sum->values();
        CW_VERIFY_BELOW(direct.errorOf(image), -64);
        QVERIFY(std::ranges::all_of(image, [](Complex value) { return std::abs(value) > 0; }));
    });
}

} // namespace

class BackprojectionTest : public QObject {
    Q_OBJECT

private slots:
    static void matchesTheDirectSum_data() {
        QTest::addColumn<Setup>("setup");
        QTest::addColumn<double>("spacing");
        const Axis wide{8e9, 10e6, 401};
        QTest::newRow("orbit") << Setup{} << 0.7;
        QTest::newRow("oblique") << Setup{.position = {-370e3, 260e3, 600e3},
                                          .flight = {3400, 4900, 0}}
                                 << 1.0;
        QTest::newRow("looking along y")
            << Setup{.position = {100e3, 440e3, 600e3}, .flight = {6000, 0, 0}} << 0.7;
        QTest::newRow("on the ellipsoid") << Setup{.surface = earth} << 2.0;
        QTest::newRow("coarse pixels, wrapping") << Setup{.surface = earth} << 25.0;
        QTest::newRow("a continent") << Setup{.surface = earth} << 3000.0;
        QTest::newRow("airborne") << Setup{.position = {-4000, 900, 3000},
                                           .flight = {0, 200, 0},
                                           .baseline = {3, 1, 0}}
                                  << 0.8;
        QTest::newRow("wide bistatic") << Setup{.position = {-4000, 0, 3000},
                                                .flight = {0, 200, 0},
                                                .baseline = {3000, 2500, -900}}
                                       << 0.5;
        QTest::newRow("circle") << Setup{.position = {-7000, 0, 7000},
                                         .flight = {},
                                         .circleDegrees = 360}
                                << 0.4;
        QTest::newRow("from the Earth to the Moon") << Setup{.position = {-1e8, 0, 3.7e8},
                                                             .baseline = {0.9997e8, 0, -3.6995e8},
                                                             .transmitters = 1,
                                                             .receivers = 2,
                                                             .frequency = {2.38e9, 5e3, 1000},
                                                             .surface = moon}
                                                    << 10.0;
        QTest::newRow("metres away") << Setup{.position = {-3.5, 0, 0.5},
                                              .flight = {0, 1.8, 0},
                                              .baseline = {0, 0.1, 0},
                                              .frequency = wide}
                                     << 0.01;
        QTest::newRow("antenna in the image") << Setup{.position = {-0.5, 0, 0},
                                                       .flight = {0, 1.8, 0},
                                                       .baseline = {0, 0.1, 0},
                                                       .frequency = wide}
                                              << 0.02;
        QTest::newRow("straight down")
            << Setup{.position = {0, 0, 500}, .flight = {0, 40, 0}, .baseline = {}} << 0.3;
        QTest::newRow("three frequencies") << Setup{.frequency = {9.6e9, 1e6, 3}} << 5.0;
        QTest::newRow("many pulses") << Setup{.transmitters = 1,
                                              .receivers = 1,
                                              .pulses = 777,
                                              .frequency = {9.6e9, 1e6, 100}}
                                     << 0.7;
    }

    static void matchesTheDirectSum() {
        QFETCH(const Setup, setup);
        QFETCH(const double, spacing);
        checkAgainstDirectSum(setup, gridOf(setup, spacing, 203, 150), 300);
    }

    static void takesImagesOfAnyShape() {
        const Setup setup{.position = {-370e3, -260e3, 600e3}, .pulses = 3};
        for (const auto [width, height] :
             {std::array<std::size_t, 2>{1, 1}, {1, 300}, {300, 1}, {32, 128}, {33, 129}}) {
            checkAgainstDirectSum(setup, gridOf(setup, 0.7, width, height), 100);
        }
    }

    static void holdsInTheFarSidelobesOfAPoint() {
        sar::Simulation simulation = test::simulationOf({.flight = {0, 600, 0},
                                                         .transmitters = 1,
                                                         .receivers = 1,
                                                         .pulses = 32,
                                                         .frequency = {9.3e9, 9.5e6, 64},
                                                         .patches = 1,
                                                         .sceneSize = 0});
        std::ranges::fill(simulation.collection.waveform, 1);
        const RunContext context = test::contextFor(test::backends().back());
        const std::vector<Complex> samples = test::simulate(simulation, context);
        for (const double x : {50, 700, 3000}) {
            const sar::ImageGrid grid{{}, Axis::around(x, 0.25, 11), Axis::around(-2000, 0.25, 8)};
            const std::vector<Complex> image =
                sar::process(test::focusJob(&simulation, {grid}), context).sum->values();
            bench::RelativeError error;
            for (std::size_t i = 0; i < image.size(); ++i) {
                error.add(image[i], bench::directPixel(simulation.collection, samples,
                                                       {grid.x.at(i % 11), grid.y.at(i / 11), 0}));
            }
            CW_VERIFY_BELOW(20 * std::log10(error.value()), -66);
        }
    }

    /// Ranges from a tenth of the image's size to 1e5 times it cross every change of method.
    static void holdsForRandomGeometries() {
        const Random random(11, "geometries");
        std::uint64_t draw = 0;
        const auto between = [&](double low, double high) {
            return low * std::pow(high / low, random.uniform(draw++));
        };
        for (int trial = 0; trial < 80; ++trial) {
            const double carrier = between(3e8, 1e11);
            const double spacing = speedOfLight / carrier * between(0.2, 300);
            const double range = spacing * between(20, 2e7);
            const double bearing = twoPi * random.uniform(draw++);
            const double bandwidth =
                std::min(carrier / 2, speedOfLight / spacing * between(0.05, 2));
            const Setup setup{
                .position = range * unit({std::cos(bearing), std::sin(bearing), between(0.05, 3)}),
                .flight = {0, range * between(0.001, 1), 0},
                .baseline = {0, range * between(0.001, 1), 0},
                .transmitters = 1,
                .receivers = 2,
                .pulses = 3,
                .frequency = Axis::around(carrier, bandwidth / 128, 128),
                .surface = trial % 2 == 0 && spacing < 100 ? earth : Surface{}};
            checkAgainstDirectSum(setup, gridOf(setup, spacing, 100, 140), 200);
        }
    }
};

CW_TEST_SUITE(BackprojectionTest)
#include "backprojection_test.moc"
