#include "app/bench/direct_sums.hpp"
#include "tests/support/engine_fixtures.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using test::Setup;

namespace {

/// Compares up to 600 samples, spread over the cube, with the direct sum on every target.
void checkAgainstDirectSum(const sar::Simulation& simulation) {
    const sar::Collection& c = simulation.collection;
    const std::size_t total = c.pulses * c.samplesPerPulse();
    const std::size_t wanted = simulation.scene.position.size() > 2000 ? 100 : 600;
    std::vector<std::pair<std::size_t, bench::Exact>> expected;
    for (std::size_t i = 0; i < wanted; ++i) {
        const std::size_t at = i == 1 ? total - 1 : i * 7919 * 7919 % total;
        const std::size_t row = at / c.frequency.count;
        expected.emplace_back(at, bench::directSample(simulation, row / c.pulses, row % c.pulses,
                                                      at % c.frequency.count));
    }
    test::onEveryTarget([&](const std::shared_ptr<Backend>& backend) {
        const std::vector<Complex> cube = test::simulate(simulation, test::contextFor(backend));
        bench::RelativeError error;
        for (const auto& [at, value] : expected) {
            error.add(cube[at], value);
        }
        CW_VERIFY_BELOW(error.value(), 1e-5);
        QVERIFY(std::ranges::all_of(cube,
                                    [](Complex value) { return std::isfinite(std::abs(value)); }));
    });
}

} // namespace

class DatacubeTest : public QObject {
    Q_OBJECT

private slots:
    static void matchesTheDirectSum_data() {
        QTest::addColumn<Setup>("setup");
        QTest::newRow("orbit") << Setup{};
        QTest::newRow("every effect") << Setup{.transmitters = 3, .realistic = true};
        QTest::newRow("all transmit") << Setup{.transmitters = 3};
        QTest::newRow("eight satellites")
            << Setup{.transmitters = 7, .receivers = 8, .pulses = 3, .patches = 50};
        QTest::newRow("eight, moving") << Setup{
            .transmitters = 5, .receivers = 8, .pulses = 3, .patches = 50, .realistic = true};
        QTest::newRow("one of each")
            << Setup{.transmitters = 1, .receivers = 1, .pulses = 1, .patches = 1};
        QTest::newRow("two frequencies") << Setup{.frequency = {9.6e9, 1e6, 2}};
        QTest::newRow("long window")
            << Setup{.pulses = 3, .frequency = Axis::around(9.6e9, 9192, 19582), .sceneSize = 300};
        QTest::newRow("scene fills the window") << Setup{.sceneSize = 1500};
        QTest::newRow("scene wraps the window") << Setup{.sceneSize = 20e3};
        QTest::newRow("deep scene")
            << Setup{.pulses = 2, .frequency = Axis::around(9.6e9, 9192, 19582), .sceneSize = 4e3};
        QTest::newRow("deepest scene") << Setup{.pulses = 2,
                                                .frequency = Axis::around(9.6e9, 9192, 19582),
                                                .sceneSize = 40e3,
                                                .realistic = true};
        QTest::newRow("many patches") << Setup{.pulses = 3, .patches = 20011};
        QTest::newRow("circle") << Setup{
            .position = {-7000, 0, 7000}, .flight = {}, .circleDegrees = 360, .realistic = true};
        QTest::newRow("metres away") << Setup{.position = {-3, 0, 1},
                                              .flight = {0, 2, 0},
                                              .baseline = {0, 0.1, 0.2},
                                              .frequency = {8e9, 5e6, 801},
                                              .sceneSize = 8,
                                              .realistic = true};
        QTest::newRow("on the ellipsoid") << Setup{
            .surface = {{wgs84.equatorial, 0, 0}, {0, 1, 0}, {0, 0, 1}, wgs84}, .realistic = true};
    }

    static void matchesTheDirectSum() {
        QFETCH(const Setup, setup);
        checkAgainstDirectSum(test::simulationOf(setup));
    }

    static void followsMovers_data() {
        QTest::addColumn<Setup>("setup");
        QTest::addColumn<int>("every");
        QTest::newRow("one, alone") << Setup{.patches = 1} << 1;
        QTest::newRow("a few") << Setup{.patches = 5000, .realistic = true} << 271;
        QTest::newRow("all") << Setup{.transmitters = 5, .receivers = 5, .pulses = 4, .patches = 77}
                             << 1;
    }

    static void followsMovers() {
        QFETCH(const Setup, setup);
        QFETCH(const int, every);
        sar::Simulation simulation = test::simulationOf(setup);
        for (std::size_t q = 0; q < setup.pulses; ++q) {
            simulation.time.push_back(0.3 * static_cast<double>(q) - 1);
        }
        simulation.scene.velocity.resize(setup.patches);
        for (int i = every - 1; i < std::ssize(simulation.scene.velocity); i += every) {
            simulation.scene.velocity[i] = {90 * std::cos(i), 40 * std::sin(3 * i), 0.5};
            simulation.scene.reflectivity[i] *= static_cast<float>(every);
        }
        checkAgainstDirectSum(simulation);
    }

    static void keepsFaintPatchesBesideABrightOne() {
        sar::Simulation simulation = test::simulationOf({.pulses = 2, .patches = 9000});
        simulation.scene.reflectivity[77] = 3000;
        checkAgainstDirectSum(simulation);
    }

    static void patchesInPhaseDoNotOverflow() {
        sar::Simulation simulation = test::simulationOf({.pulses = 2, .patches = 5000});
        for (std::size_t i = 0; i < simulation.scene.position.size(); ++i) {
            simulation.scene.position[i] = {1e-6 * static_cast<double>(i), 2, 0};
            simulation.scene.reflectivity[i] *= 0.1F;
            simulation.scene.reflectivity[i] += 1;
        }
        checkAgainstDirectSum(simulation);
    }

    static void noiseIsWhiteAndTheSameEverywhere() {
        sar::Simulation simulation = test::simulationOf({.pulses = 40, .patches = 0});
        simulation.noisePower = 4e-12;
        const std::vector<Complex> noise =
            test::simulate(simulation, test::contextFor(test::backends().front()));
        // Neighbours in frequency, pulse and receiver.
        for (const std::size_t lag : {0, 1, 1001, 40 * 1001}) {
            std::complex<double> sum;
            for (std::size_t i = lag; i < noise.size(); ++i) {
                sum += noise[i] * std::conj(noise[i - lag]);
            }
            CW_COMPARE_NEAR(std::abs(sum) / static_cast<double>(noise.size() - lag) / 4e-12,
                            lag == 0 ? 1 : 0, 0.012);
        }
        test::onEveryTarget([&](const std::shared_ptr<Backend>& backend) {
            CW_VERIFY_BELOW(
                test::relativeError(test::simulate(simulation, test::contextFor(backend, 2 << 20)),
                                    noise),
                3e-6);
        });
        simulation.seed = 2;
        QVERIFY(test::relativeError(
                    test::simulate(simulation, test::contextFor(test::backends().back())), noise) >
                1.4);
    }
};

CW_TEST_SUITE(DatacubeTest)
#include "datacube_test.moc"
