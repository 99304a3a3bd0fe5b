#include "core/sar/engine/planned_job.hpp"
#include "core/sar/kind.hpp"
#include "core/sar/source.hpp"
#include "tests/core/sar/files/cubes.hpp"
#include "tests/support/engine_fixtures.hpp"
#include "tests/support/sar_runs.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/thread_team.hpp"

using namespace cw;
using namespace cw::test;

namespace {

/// The kernels' quick sine errs by 4e-5, and its angles follow the span. The tolerance is 1e-3.
constexpr double rounding = 1e-4;
/// Tiles fit their polynomials anew for each block of pulses.
constexpr double roundingOfTiles = 2e-4;

Scenario speckled(std::string_view assignments) {
    return with(
        smallSar("scene.pattern=random scene.patches=300 scene.size=200 scene.point.rcs=1e4 "
                 "radar.pulses=251 radar.pulse_length=1us effects.thermal_noise=true "
                 "image.width=131 image.height=397 image.spacing=0.6 "
                 "image.azimuth_window=taylor"),
        assignments);
}

void verifySame(const RunResult& shared, const RunResult& alone, double tolerance) {
    QCOMPARE(shared.rasters.size(), alone.rasters.size());
    for (std::size_t i = 0; i < alone.rasters.size(); ++i) {
        QCOMPARE(shared.rasters[i]->info().title, alone.rasters[i]->info().title);
        QCOMPARE(shared.rasters[i]->info().y.values, alone.rasters[i]->info().y.values);
        CW_VERIFY_BELOW(relativeError(shared.rasters[i]->values(), alone.rasters[i]->values()),
                        tolerance);
    }
    QCOMPARE(shared.report.targets.size(), alone.report.targets.size());
    for (const Figure& expected : alone.report.figures) {
        if (expected.key != "seconds") {
            CW_COMPARE_NEAR(figure(shared.report, expected.key), expected.value, 2e-3);
        }
    }
}

void addMethods() {
    QTest::addColumn<QString>("settings");
    QTest::addColumn<double>("tolerance");
    const auto row = [](const char* name, const char* settings, double tolerance = rounding) {
        QTest::newRow(name) << settings << tolerance;
    };
    row("tiles", "image.method=exact", roundingOfTiles);
    row("rows", "image.method=exact image.tolerance=-70");
    row("factorized", "image.method=factorized");
    row("pairs", "image.method=factorized satellite=2 image.keep_pairs=true");
    row("terrain", "image.method=factorized terrain.shape=mountain terrain.relief=20");
    row("terrain, exact", "image.method=exact terrain.shape=mountain terrain.relief=20");
}

} // namespace

class SharedRunsTest : public QObject {
    Q_OBJECT

private slots:
    static void portionsAddUpToTheImage_data() { addMethods(); }

    static void portionsAddUpToTheImage() {
        QFETCH(const QString, settings);
        QFETCH(const double, tolerance);
        for (const auto& backend : backends()) {
            const RunContext context = contextFor(backend);
            const sar::Source source(speckled(settings.toStdString()), context);
            sar::Job job = source.job();
            job.focus = source.settings();
            job.imageInfo = source.imageInfo();
            sar::PlannedJob planned(job, context);
            const auto whole = planned.run(planned.whole(), {}, context).back();
            const std::size_t strip =
                dynamic_cast<const sar::DivisibleRecipe&>(*planned.recipe()).stages().back().rows;
            QVERIFY(strip < whole->height());
            std::vector<Complex> sum(job.focus->grid.pixels());
            for (const sar::PulseBlock pulses : {sar::PulseBlock{0, 1}, {1, 100}, {101, 150}}) {
                for (std::size_t row = 0; row < whole->height(); row += strip) {
                    const sar::RowBand band{row, std::min(strip, whole->height() - row)};
                    const std::vector<Complex> part =
                        planned.run({pulses, band}, {}, context).back()->values();
                    const auto rows = std::span(sum).subspan(row * whole->width());
                    std::ranges::transform(part, rows, rows.begin(), std::plus());
                }
            }
            CW_VERIFY_BELOW(relativeError(sum, whole->values()), tolerance);
        }
    }

    static void aTeamGivesWhatOneProcessDoes_data() {
        addMethods();
        QTest::newRow("one pulse") << "radar.pulses=1" << roundingOfTiles;
        QTest::newRow("interferogram")
            << "image.method=factorized satellite=2 satellite.2.transmits=false "
               "interferogram.show=interferogram"
            << 1e-3;
        QTest::newRow("autofocus") << "image.method=factorized autofocus.method=pga" << rounding;
    }

    static void aTeamGivesWhatOneProcessDoes() {
        QFETCH(const QString, settings);
        QFETCH(const double, tolerance);
        const Scenario scenario = speckled(settings.toStdString());
        verifySame(runAsTeam(scenario, sarContext(), 3), runSar(scenario), tolerance);
    }

    /// With this memory no part holds the whole image, or the whole cube.
    static void cubesComeOutInOrderBesideBands() {
        const Scratch folder;
        const Scenario scenario = speckled("satellite=2 image.method=factorized export.domain=time "
                                           "image.width=700 image.height=900 image.spacing=0.3 "
                                           "radar.frequencies=1201");
        const auto into = [&](const std::string& name) {
            RunContext context = sarContext();
            context.memory = 32 << 20;
            context.datasets = {folder / (name + ".h5"), folder / (name + ".cphd")};
            return context;
        };
        verifySame(runAsTeam(scenario, into("team"), 4), sar::kind().run(scenario, into("lone")),
                   rounding);
        QCOMPARE(folder.entries(), 4);
        CW_VERIFY_BELOW(
            relativeError(load({folder / "team.h5"}).samples, load({folder / "lone.h5"}).samples),
            1e-5);
        for (const std::string extension : {".h5", ".cphd"}) {
            const auto focusing = [&](const std::string& name) {
                return with(sar::kind().adopt({folder / (name + extension)}).value_or(scenario),
                            "image.method=factorized image.width=200 image.height=300");
            };
            verifySame(runAsTeam(focusing("team"), sarContext(), 2), runSar(focusing("lone")),
                       rounding);
        }
    }

    static void aCubeOrASceneAloneIsWritten() {
        const Scratch folder;
        RunContext context = sarContext();
        for (const std::string product : {"cube", "scene"}) {
            context.products = {product};
            context.datasets = {folder / (product + ".h5")};
            QVERIFY(runAsTeam(speckled({}), context, 3).rasters.empty());
        }
        QCOMPARE(load({folder / "cube.h5"}).collection.pulses, 251U);
        QCOMPARE(lineOf(sar::describeCube(folder / "scene.h5"), "Scene"), "301 patches");
    }

    static void aBadSampleInAnyPartIsNamed() {
        const Scratch folder;
        Cube cube = randomCube(40, 16);
        cube.samples.back() = std::numeric_limits<float>::quiet_NaN();
        save(cube, folder / "a.h5");
        const Scenario scenario = with(sar::kind().adopt({folder / "a.h5"}).value_or(smallSar()),
                                       "image.width=8 image.height=8");
        CW_VERIFY_CONTAINS(refusal([&] { runAsTeam(scenario, sarContext(), 3); }),
                           "is NaN or infinite at [1, 39, 15]");
    }
};

CW_TEST_SUITE(SharedRunsTest)
#include "shared_runs_test.moc"
