#include "core/sar/kind.hpp"
#include "tests/support/engine_fixtures.hpp"
#include "tests/support/sar_runs.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using test::figure;
using test::runSar;
using test::with;

namespace {

/// A dozen points in thermal noise.
Scenario points(std::string_view assignments) {
    return with(test::smallSar("scene.point=0 scene.pattern=blank scene.size=100 "
                               "scene.random_points=12 scene.random_rcs=3e5 image.spacing=1 "
                               "image.width=128 image.height=128 effects.thermal_noise=true"),
                assignments);
}

/// Against the image of the same scenario without its errors.
double imageError(const RunResult& result, const Scenario& clean) {
    return test::relativeError(result.rasters.front()->values(),
                               runSar(clean).rasters.front()->values());
}

/// The same for amplitudes, where a constant phase cannot be known.
double levelError(const RunResult& result, const Scenario& clean) {
    const auto levels = [](const RunResult& run) {
        std::vector<Complex> values = run.rasters.front()->values();
        std::ranges::transform(values, values.begin(), [](Complex v) { return std::abs(v); });
        return values;
    };
    return test::relativeError(levels(result), levels(runSar(clean)));
}

constexpr std::string_view swing = "satellite.1.error_up=0.02 satellite.1.error_period=0.2";
constexpr std::string_view badClocks =
    "satellite.2.phase_offset=70 satellite.2.clock_drift=2e-9 satellite.3.phase_offset=-120 "
    "satellite.3.clock_drift=-1e-9";

} // namespace

class AutofocusTest : public QObject {
    Q_OBJECT

private slots:
    static void mendsAPathAndPlotsItsTruth() {
        const Scenario blurred = points(swing);
        QVERIFY(levelError(runSar(blurred), points("")) > 0.7);
        for (const auto& backend : test::backends()) {
            const RunResult result =
                sar::kind().run(with(blurred, "autofocus.method=pga"), test::contextFor(backend));
            CW_VERIFY_BELOW(levelError(result, points("")), 0.1);
            // A cosine of 20 mm, seen from 35° off the vertical, there and back.
            const double rms =
                720 * 0.02 * std::cos(35 * degree) * 9.6e9 / speedOfLight / std::numbers::sqrt2;
            CW_COMPARE_NEAR(figure(result.report, "autofocus_rms"), rms, 0.05 * rms);
            const std::vector<Curve> curves = result.measure(0, 0).plots.at(0).curves;
            for (std::size_t q = 0; q < 256; ++q) {
                CW_COMPARE_NEAR(curves.at(0).y.at(q), curves.at(1).y.at(q), 25);
            }
        }
    }

    static void mendsOneSatellitesPath() {
        const Scenario clean = points("satellite=2");
        const RunResult result = runSar(with(with(clean, swing), "autofocus.method=pga"));
        QVERIFY(levelError(runSar(with(clean, swing)), clean) > 0.6);
        CW_VERIFY_BELOW(levelError(result, clean), 0.2);
    }

    static void findsClocks_data() {
        QTest::addColumn<QString>("scene");
        QTest::newRow("points") << "";
        QTest::newRow("one transmitter")
            << "satellite.2.transmits=false satellite.3.transmits=false";
        QTest::newRow("speckle")
            << "scene.pattern=random scene.random_points=0 scene.backscatter=20";
    }

    static void findsClocks() {
        QFETCH(const QString, scene);
        const Scenario clean = with(points("satellite=3"), scene.toStdString());
        const RunResult result =
            runSar(with(with(clean, badClocks), "autofocus.method=satellites"));
        CW_COMPARE_NEAR(figure(result.report, "satellite_2_phase_offset"), 70, 3);
        CW_COMPARE_NEAR(figure(result.report, "satellite_3_phase_offset"), -120, 3);
        CW_COMPARE_NEAR(figure(result.report, "satellite_2_clock_drift"), 2e-9, 1e-11);
        CW_COMPARE_NEAR(figure(result.report, "satellite_3_clock_drift"), -1e-9, 1e-11);
        CW_VERIFY_BELOW(levelError(result, clean), 0.15);
    }

    static void aHeightIsNoClockError() {
        const Scenario tower = test::smallSar(
            "satellite=2 formation.shape=helix formation.amplitude=73.5 "
            "formation.phase=125 scene.point.height=12 autofocus.method=satellites "
            "satellite.2.phase_offset=50 radar.bands=shared satellite.2.waveform=down-chirp");
        CW_COMPARE_NEAR(figure(runSar(tower).report, "satellite_2_phase_offset"), 50, 1);
    }

    static void followsPhaseNoiseInTheImageAndInItsPairs() {
        const Scenario clean = points("satellite=2");
        const RunResult result =
            runSar(with(clean, "satellite.2.phase_noise=50 autofocus.method=satellites"));
        CW_COMPARE_NEAR(figure(result.report, "satellite_2_phase_noise"), 50, 6);
        CW_VERIFY_BELOW(imageError(result, clean), 0.1);
        const auto pair = [](const RunResult& run) {
            return run.views.at(2).make(test::sarContext())->peak();
        };
        CW_COMPARE_NEAR(pair(result) / pair(runSar(clean)), 1, 0.03);
    }

    static void bothKindsOfErrorAtOnce() {
        const Scenario clean = points("satellite=3");
        const RunResult result = runSar(with(with(clean, badClocks),
                                             "satellite.error_up=0.02 satellite.error_period=0.2 "
                                             "autofocus.method=both"));
        CW_VERIFY_BELOW(levelError(result, clean), 0.15);
    }

    static void fitsNoPathToClutterBesideClocks() {
        const Scenario clean =
            points("satellite=3 scene.pattern=checkerboard scene.random_points=0 "
                   "scene.backscatter=20");
        const RunResult result = runSar(with(with(clean, badClocks), "autofocus.method=both"));
        CW_COMPARE_NEAR(figure(result.report, "satellite_2_phase_offset"), 70, 3);
        CW_COMPARE_NEAR(figure(result.report, "satellite_3_phase_offset"), -120, 3);
        CW_VERIFY_BELOW(levelError(result, clean), 0.15);
    }

    static void givesNoFiguresForClocksLostInNoise() {
        const Scenario noise = with(points("satellite=3 scene.random_rcs=1e-3"), badClocks);
        for (const char* method : {"autofocus.method=satellites", "autofocus.method=both"}) {
            const RunResult result = runSar(with(noise, method));
            QVERIFY(std::isnan(figure(result.report, "satellite_2_phase_offset")));
            QVERIFY(result.report.warnings.back().find("no figures") != std::string::npos);
            CW_VERIFY_BELOW(imageError(result, noise), 1e-3);
        }
    }

    static void blamesNoClockForAPath() {
        const Scenario blurred =
            points("satellite=3 satellite.error_up=0.02 satellite.error_period=0.05");
        const RunResult result = runSar(with(blurred, "autofocus.method=satellites"));
        QVERIFY(std::isnan(figure(result.report, "satellite_2_phase_offset")));
        QVERIFY(result.report.warnings.back().find("to both") != std::string::npos);
    }

    static void leavesSpeckleAlone() {
        const Scenario clean =
            points("scene.pattern=random scene.random_points=0 scene.backscatter=20");
        CW_VERIFY_BELOW(imageError(runSar(with(clean, "autofocus.method=pga")), clean), 1e-3);
    }

    static void progressRisesOnceAndImagesSharpen() {
        const Scenario scenario = with(points(swing), "autofocus.method=pga playback.frames=3");
        RunContext context = test::sarContext();
        std::vector<double> progress;
        std::shared_ptr<const Raster> last;
        context.onProgress = [&](double done) { progress.push_back(done); };
        context.onFrame = [&](std::shared_ptr<const Raster> frame) { last = std::move(frame); };
        const RunResult result = sar::kind().run(scenario, context);
        QVERIFY(std::ranges::is_sorted(progress));
        QCOMPARE(progress.back(), 1);
        CW_COMPARE_NEAR(last->peak() / result.rasters.front()->peak(), 1, 0.1);

        const std::stop_source stop;
        context.stop = stop.get_token();
        context.onProgress = [&](double done) { return done > 0.25 && stop.request_stop(); };
        QVERIFY_THROWS_EXCEPTION(Cancelled, sar::kind().run(scenario, context));
    }

    static void saysWhenItCannotRun() {
        for (const char* settings :
             {"autofocus.method=satellites", "autofocus.method=pga radar.pulses=8"}) {
            const Scenario scenario = test::smallSar(settings);
            for (const Report& report : {test::checkSar(scenario), runSar(scenario).report}) {
                QVERIFY(report.warnings.back().find("left out") != std::string::npos);
            }
        }
    }
};

CW_TEST_SUITE(AutofocusTest)
#include "autofocus_test.moc"
