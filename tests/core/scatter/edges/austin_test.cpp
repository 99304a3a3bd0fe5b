// The Austin RCS Benchmark Suite. Each test prints its scores for docs/scatter/validation.md.

#include "core/scatter/mesh/mesh_file.hpp"
#include "core/scatter/mesh/shapes.hpp"
#include "tests/core/scatter/engine/sheets.hpp"

#include <fstream>

using namespace cw;
using namespace cw::scatter;
using namespace cw::test;

namespace {

constexpr double inch = 0.0254;

struct Table {
    double frequency = 0;
    std::vector<Aspect> aspects;
    std::vector<double> levels;
};

Table tableOf(const std::string& name, const char* polarisation) {
    std::ifstream file(dataFolder() / "scatter" / (name + "." + polarisation + ".txt"));
    Table table;
    for (double theta = 0, phi = 0, level = 0; file >> table.frequency >> theta >> phi >> level;) {
        table.aspects.push_back({theta * degree, phi * degree});
        table.levels.push_back(level);
    }
    return table;
}

/// The mean difference in decibels, with both curves floored 80 dB below the table's peak.
double scoreOf(const Echoes& echoes, Complex Scattering::* part, const Table& table,
               std::size_t rows) {
    const double floor = std::ranges::max(table.levels) - 80;
    double sum = 0;
    for (std::size_t row = 0; row < rows; ++row) {
        sum += std::abs(std::max(toDecibels(powerOf(echoes.total(row).*part)), floor) -
                        std::max(table.levels[row], floor));
    }
    return sum / static_cast<double>(rows);
}

void checkScores(const World& world, const std::string& name, double mostVv, double mostHh) {
    const Table vv = tableOf(name, "V");
    const Table hh = tableOf(name, "H");
    QVERIFY(vv.aspects.size() > 180);
    for (const auto& backend : backends()) {
        const Echoes echoes = Solver(std::make_shared<const World>(world), {}, backend)
                                  .monostatic(vv.aspects, {vv.frequency, 0, 1});
        const double vertical = scoreOf(echoes, &Scattering::vv, vv, vv.levels.size());
        const double horizontal = scoreOf(echoes, &Scattering::hh, hh, hh.levels.size());
        qInfo("%s: VV %.2f, HH %.2f dB", name.c_str(), vertical, horizontal);
        CW_VERIFY_BELOW(vertical, mostVv);
        CW_VERIFY_BELOW(horizontal, mostHh);
    }
}

} // namespace

class AustinTest : public QObject {
    Q_OBJECT

private slots:
    static void scoresThePlate() {
        CW_REQUIRE_DATA();
        for (const double thickness : {0.064 * inch, 0.0}) {
            checkScores(worldOf(plate(10.5 * inch, 6 * inch, thickness)),
                        "plate/ref_rcs.II.B.sx1.f11", 2.5, 2.5);
        }
    }

    // These limits are the scores of physical optics with bouncing rays alone.
    static void scoresTheAlmond() {
        CW_REQUIRE_DATA();
        checkScores(worldOf(almond(9.936 * inch, 10.25e9)), "almond/ref_rcs.III.A.s1.fx4", 4.1,
                    6.8);
    }

    static void scoresTheAircraft() {
        CW_REQUIRE_DATA();
        const Mesh mesh =
            readMesh(dataFolder() / "scatter/aircraft/Closed-Duct_PRIME_model_meshAB.inp").mesh;
        checkScores(worldOf(mesh, {.yaw = pi, .scale = 0.01549945}), "aircraft/ref_rcs.IV.A.s1.fx3",
                    6.0, 7.7);
    }

    static void followsTheBistaticSphere() {
        CW_REQUIRE_DATA();
        const Table vv = tableOf("sphere/ref_rcs.I.A.s7.f6", "V");
        const Table hh = tableOf("sphere/ref_rcs.I.A.s7.f6", "H");
        QCOMPARE(vv.levels.size(), 3601U);
        const auto world = std::make_shared<const World>(worldOf(sphere(9.6, vv.frequency)));
        constexpr std::size_t forward = 1800;
        for (const auto& backend : backends()) {
            const Echoes echoes =
                Solver(world, {}, backend)
                    .bistatic({}, std::span(vv.aspects).first(forward + 1), {vv.frequency, 0, 1});
            for (const auto& [part, table] :
                 {std::pair{&Scattering::vv, &vv}, {&Scattering::hh, &hh}}) {
                const double back = scoreOf(echoes, part, *table, forward / 2);
                const double all = scoreOf(echoes, part, *table, forward + 1);
                const double lobe =
                    toDecibels(powerOf(echoes.total(forward).*part)) - table->levels[forward];
                qInfo("sphere: %.2f to 90 degrees, %.2f in all, %+.2f dB ahead", back, all, lobe);
                CW_VERIFY_BELOW(back, 0.3);
                CW_VERIFY_BELOW(all, 1.5);
                CW_COMPARE_NEAR(lobe, 0, 0.3);
            }
        }
    }
};

CW_TEST_SUITE(AustinTest)
#include "austin_test.moc"
