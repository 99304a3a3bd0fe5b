#include "core/run/sweep_support.hpp"
#include "core/sar/source.hpp"
#include "core/sar/sweeps.hpp"
#include "tests/support/sar_runs.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/terrain_files.hpp"

using namespace cw;

class SettingTest : public QObject {
    Q_OBJECT

private slots:
    static void saysWhereAPlaceLies() {
        const Scenario scenario = test::smallSar("scene.latitude=-33.5 scene.longitude=289.25 "
                                                 "terrain.height=300 terrain.shape=mountain");
        QCOMPARE(sar::Source(scenario, {}).imageInfo().locate(0, 0),
                 "33.500000° S 70.750000° W, 420.0 m");
    }

    static void focusesAPointOnAMountainWhereItIs() {
        const RunResult result = test::runSar(test::smallSar(
            "terrain.shape=mountain terrain.relief=40 scene.point.1.x=60 scene.point.1.y=-30 "
            "image.center_x=60 image.center_y=-30"));
        const test::Peak peak = test::findPeak(*result.rasters.at(0));
        CW_COMPARE_NEAR(peak.x, 60, 0.1 * test::figure(result.report, "resolution_x"));
        CW_COMPARE_NEAR(peak.y, -30, 0.1 * test::figure(result.report, "resolution_y"));
        CW_COMPARE_NEAR(std::abs(peak.value), 1, 0.02);
    }

    static void givesASweepItsTruthOnTheMap() {
        CW_REQUIRE_MAPS();
        const Scenario scenario =
            test::smallSar("map.crs=utm scene.point.1.x=90 scene.point.1.y=200");
        const RunResult result = test::runSar(scenario);
        const Truth truth = sar::sweepSupport().truth(scenario, result, {}).value_or(Truth{});
        const Raster& image = *result.rasters.at(0);
        const Survey peak = image.survey();
        const auto cell = static_cast<std::size_t>(std::ranges::max_element(truth.brightness) -
                                                   truth.brightness.begin());
        QCOMPARE(cell, peak.y * image.width() + peak.x);
        CW_COMPARE_NEAR(truth.targets.at(0).at(0), test::findPeak(image).x, 0.3);
    }
};

CW_TEST_SUITE(SettingTest)
#include "setting_test.moc"
