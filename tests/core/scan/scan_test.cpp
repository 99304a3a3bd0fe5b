#include "core/io/atomic_file.hpp"
#include "core/run/catalog.hpp"
#include "core/scan/fields.hpp"
#include "core/scan/scan.hpp"
#include "tests/support/engine_fixtures.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/sar_runs.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/thread_team.hpp"

#include <fmt/format.h>

using namespace cw;
using namespace cw::test;

namespace {

/// A point of 1 m², 1 m from a rail.
Scenario rail(std::string_view assignments = {}) {
    return with(Scenario(scan::fields().schema), assignments);
}

Scenario plane(std::string_view assignments = {}) {
    return with(rail("scan.positions=20 scan.rows=20 scan.step=1cm band.frequencies=33 target.x=0"),
                assignments);
}

RunResult run(const Scenario& scenario) {
    return kindOf(scenario).run(scenario, sarContext());
}

std::shared_ptr<const Raster> view(const RunResult& result, const std::string& title) {
    return std::ranges::find(result.views, title, &LazyRaster::title)->make(sarContext());
}

double levelAt(const Raster& image, double x, double y) {
    const auto index = [](const RasterAxis& axis, double place) {
        return static_cast<std::size_t>(
            std::lround((place - axis.values.start) / axis.values.step));
    };
    const RasterInfo& info = image.info();
    return toDecibels(
        powerOf(image.values().at(index(info.y, y) * image.width() + index(info.x, x))));
}

/// A table of 61 positions and 201 frequencies, which tell ranges apart up to 7.5 m.
std::string tableOf(const std::vector<std::pair<Vec3, double>>& echoes, double coupling) {
    std::string text = "x (m),f (Hz),value\n";
    for (int q = 0; q <= 60; ++q) {
        for (int k = 0; k <= 200; ++k) {
            const Vec3 antenna{0, 0.007 * q, 0};
            const double hertz = 8e9 + 2e7 * k;
            std::complex<double> sum = coupling;
            for (const auto& [place, size] : echoes) {
                sum +=
                    std::polar(size, -2 * twoPi * hertz * distance(antenna, place) / speedOfLight);
            }
            text += fmt::format("{},{},{}{:+}i\n", antenna.y, hertz, sum.real(), sum.imag());
        }
    }
    return text;
}

} // namespace

class ScanTest : public QObject {
    Q_OBJECT

private slots:
    static void aPointFocusesAsTheFiguresPredict_data() {
        QTest::addColumn<QString>("assignments");
        QTest::newRow("in air") << "";
        QTest::newRow("in the ground") << "path.permittivity=4 path.delay=31ns scan.length=0.4";
        QTest::newRow("two antennas") << "scan.separation=10cm";
    }

    static void aPointFocusesAsTheFiguresPredict() {
        QFETCH(const QString, assignments);
        const RunResult result = run(rail(assignments.toStdString()));
        const Report point{result.report.targets.at(0).figures, {}};
        CW_COMPARE_NEAR(figure(point, "level"), 0, 0.05);
        CW_VERIFY_BELOW(std::hypot(figure(point, "error_x"), figure(point, "error_y")), 5e-4);
        CW_COMPARE_NEAR(figure(point, "range_width") / figure(result.report, "range_resolution"), 1,
                        0.05);
        CW_COMPARE_NEAR(figure(point, "azimuth_width") /
                            figure(result.report, "cross_range_resolution"),
                        1, 0.05);
    }

    static void aBodyEchoesFromItsFrontWithItsCrossSection() {
        for (const Scenario& base : {rail("target.x=1"), plane("target.depth=1 scan.rows=101")}) {
            for (const std::string shape : {"cylinder", "sphere"}) {
                const scan::Scan scan(
                    with(base, "target.radius=0.15 target.rcs=4 target.shape=" + shape),
                    sarContext());
                const auto reader = scan.reader(1);
                const Axis& frequency = reader->collection().frequency;
                const std::size_t middle = reader->collection().pulses / 2;
                std::vector<Complex> sweep(frequency.count);
                reader->read({middle, 1}, sweep);
                std::complex<double> front;
                for (std::size_t k = 0; k < sweep.size(); ++k) {
                    front += std::complex<double>(sweep[k]) *
                             std::polar(1.0, 2 * twoPi * frequency.at(k) * 0.85 / speedOfLight);
                }
                CW_COMPARE_NEAR(std::abs(front) / static_cast<double>(sweep.size()), 2, 0.1);
            }
        }
    }

    static void theImageFindsFaintEchoesBehindStrongCoupling() {
        const Scratch folder;
        writeFile(folder / "a.csv", tableOf({{{1, 0.2}, 1e-3}, {{3, -1.4}, 1e-4}}, 1));
        const Scenario scenario = openInputs({folder / "a.csv"});
        const sar::ImageGrid grid = scan::Setup(scenario).settings().grid;
        QVERIFY(grid.x.start > 0 && grid.x.start < 0.05 && grid.x.last() > 3.4 &&
                grid.x.last() < 4.2);
        QVERIFY(grid.y.start < -1.5 && grid.y.last() > 0.5);
        const Peak peak = findPeak(
            *run(with(scenario, "background.mean=true image.width=64 image.height=64")).rasters[0]);
        CW_VERIFY_BELOW(std::hypot(peak.x - 1, peak.y - 0.2), 0.01);
    }

    static void aWindowTapersAPlaneBothWays() {
        const auto image =
            run(plane("image.azimuth_window=hann volume.depth=0.3 image.spacing=5mm")).rasters[0];
        CW_COMPARE_NEAR(levelAt(*image, 0, 0), 0, 0.1);
        CW_COMPARE_NEAR(levelAt(*image, 0.02, 0), levelAt(*image, 0, 0.02), 0.1);
        for (const double offset : {0.06, 0.07, 0.08}) {
            CW_VERIFY_BELOW(std::max(levelAt(*image, offset, 0), levelAt(*image, 0, offset)), -28);
        }
    }

    static void slicesAreTheSameByAnyMethodAndInLittleMemory() {
        const Scenario scenario =
            plane("image.width=96 image.height=96 image.spacing=4mm volume.slices=24");
        const RunResult exact = run(with(scenario, "image.method=exact"));
        CW_COMPARE_NEAR(figure(exact.report, "depth"), 0.3, 0.002);
        RunContext tight = sarContext();
        tight.memory = 6 << 20;
        const RunResult quick = kindOf(scenario).run(scenario, tight);
        CW_COMPARE_NEAR(figure(quick.report, "depth"), 0.3, 0.002);
        const std::string& title = exact.views.at(2 + 13).title;
        CW_COMPARE_NEAR(levelAt(*view(quick, title), 0, 0), levelAt(*view(exact, title), 0, 0),
                        0.3);
        CW_COMPARE_NEAR(findPeak(*view(quick, "Strongest along y")).y, 0.3, 0.004);
    }

    static void aTeamGivesWhatOneProcessDoes() {
        for (const Scenario& scenario :
             {rail("image.method=exact disturbance.noise=0"), rail("image.method=omega-k"),
              plane(
                  "image.method=exact image.azimuth_window=hann image.width=48 image.height=48")}) {
            const RunResult team = runAsTeam(scenario, sarContext(), 3);
            CW_VERIFY_BELOW(
                relativeError(team.rasters.at(0)->values(), run(scenario).rasters.at(0)->values()),
                1e-3);
        }
    }

    static void warnsAndRefuses() {
        const auto warning = [](const char* assignments) {
            return QString::fromStdString(scan::Setup(rail(assignments)).report().warnings.at(0));
        };
        CW_VERIFY_CONTAINS(warning("scan.step=3cm"), "ghosts");
        CW_VERIFY_CONTAINS(warning("target.x=8"), "unambiguous range of 7.495 m");
        const auto problem = [](const char* assignments) {
            return refusal([&] { run(rail(assignments)); });
        };
        CW_VERIFY_CONTAINS(problem("scan.step=1cm scan.length=2"), "scan.length: is not 100 steps");
        CW_VERIFY_CONTAINS(problem("target.shape=sphere target.radius=1"),
                           "in front of the antenna");
        CW_VERIFY_CONTAINS(problem("target.shape=sphere target.radius=50 target.x=99"), "patches");
        CW_VERIFY_CONTAINS(problem("scan.positions=65536 scan.rows=65536"), "positions");
        CW_VERIFY_CONTAINS(problem("band.stop=1GHz"), "make it rise");
    }

    static void theCylinderShowsItsFront() {
        const RunResult result = run(openInputs({"example:cylinder"}));
        QVERIFY(result.report.warnings.empty());
        const Peak peak = findPeak(*result.rasters[0]);
        CW_COMPARE_NEAR(peak.x, 3.26, 0.005);
        CW_COMPARE_NEAR(peak.y, 0, 0.05);
        CW_VERIFY_BELOW(levelAt(*result.rasters[0], 3.66, 0), toDecibels(powerOf(peak.value)) - 30);
    }

    static void theMeanHidesThePipesUntilItIsSubtracted() {
        const Scenario scenario = openInputs({"example:buried-pipes"});
        const auto clean = run(scenario).rasters[0];
        const auto raw = run(with(scenario, "background.mean=false")).rasters[0];
        for (const Vec3 top : {Vec3{0.57, -0.7}, Vec3{1.05, 0.1}, Vec3{0.8, 0.8}}) {
            CW_VERIFY_BELOW(levelAt(*clean, 1.6, 0) + 15, levelAt(*clean, top.x, top.y));
        }
        CW_VERIFY_BELOW(levelAt(*clean, 1.6, 0) + 20, levelAt(*raw, 1.6, 0));
    }

    static void thePlanarExampleShowsAllFiveAtSomeDepth() {
        const RunResult result = run(openInputs({"example:planar"}));
        CW_COMPARE_NEAR(figure(result.report, "depth"), 0.3, 0.003);
        const auto all = view(result, "Strongest at any depth");
        CW_COMPARE_NEAR(levelAt(*all, -0.05, -0.04), 0, 1.5);
        CW_COMPARE_NEAR(levelAt(*all, 0.03, 0.05), -3, 1.5);
        for (const Vec3 point : {Vec3{0, 0}, Vec3{0.03, 0.05}}) {
            CW_VERIFY_BELOW(levelAt(*result.rasters[0], point.x, point.y) + 10,
                            levelAt(*all, point.x, point.y));
        }
    }
};

CW_TEST_SUITE(ScanTest)
#include "scan_test.moc"
