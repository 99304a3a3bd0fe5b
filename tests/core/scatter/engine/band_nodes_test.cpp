#include "core/scatter/mesh/shapes.hpp"
#include "tests/core/scatter/engine/sheets.hpp"

using namespace cw;
using namespace cw::scatter;
using namespace cw::test;

namespace {

/// Curves, creases, a deep corner and a ground.
std::shared_ptr<const World> yard(double frequency) {
    World world;
    addBody(world, cylinder(0.05, 0.3, frequency), {.position = {0.3, 0.2, 0.2}, .roll = 0.3});
    addBody(world, almond(0.4, frequency), {.position = {0, -0.3, 0.1}}, {}, 1);
    addBody(world, trihedral(0.25), {.position = {-0.2, 0, 0.3}}, {}, 2);
    world.ground.emplace();
    return std::make_shared<const World>(std::move(world));
}

} // namespace

class BandNodesTest : public QObject {
    Q_OBJECT

private slots:
    static void aBandEqualsItsFrequenciesTakenApart_data() {
        QTest::addColumn<double>("lowest");
        QTest::addColumn<int>("steps");
        QTest::newRow("narrow") << 5.9e9 << 16;
        QTest::newRow("half an octave") << 4e9 << 88;
        QTest::newRow("three octaves") << 0.75e9 << 264;
    }

    static void aBandEqualsItsFrequenciesTakenApart() {
        QFETCH(const double, lowest);
        QFETCH(const int, steps);
        // Nine frequencies between the same ends have the same pieces, and are too few for nodes.
        const Axis few{lowest, (6e9 - lowest) / 8, 9};
        const Axis many{lowest, (6e9 - lowest) / steps, static_cast<std::size_t>(steps) + 1};
        const std::array aspects{Aspect{1.1, 0.2}, Aspect{1.3, 1.5}};
        for (const auto& backend : backends()) {
            Solver solver(yard(6e9), {.bounces = 4, .splits = true}, backend);
            const Echoes direct = solver.monostatic(aspects, few);
            const Echoes band = solver.monostatic(aspects, many);
            for (std::size_t order = 0; order < direct.orders; ++order) {
                std::vector<Complex> expected;
                std::vector<Complex> actual;
                for (std::size_t i = 0; i < aspects.size() * few.count; ++i) {
                    const Scattering a = direct.at(i / 9, order, i % 9);
                    const Scattering b = band.at(i / 9, order, i % 9 * steps / 8);
                    expected.insert(expected.end(), {a.vv, a.hh, a.vh});
                    actual.insert(actual.end(), {b.vv, b.hh, b.vh});
                }
                qInfo("order %zu: %.1e", order, relativeError(actual, expected));
                CW_VERIFY_BELOW(relativeError(actual, expected), order == 0 ? 3e-4 : 1e-4);
            }
        }
    }
};

CW_TEST_SUITE(BandNodesTest)
#include "band_nodes_test.moc"
