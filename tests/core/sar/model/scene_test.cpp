#include "core/geometry/geodetic.hpp"
#include "core/sar/kind.hpp"
#include "core/sar/model/study.hpp"
#include "tests/support/sar_runs.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::test;

namespace {

/// Four pixels by two: the top left is white, and the bottom right half as bright.
Picture twoCorners(const std::filesystem::path& /*path*/) {
    return {4, 2, {1, 0, 0, 0, 0, 0, 0, 0.5F}};
}

sar::Scene sceneOf(std::string_view assignments) {
    return sar::Study(with(smallSar("scene.point=0 scene.backscatter=0"), assignments), twoCorners)
        .simulation()
        .scene;
}

double crossSection(const sar::Scene& scene) {
    double sum = 0;
    for (const Complex value : scene.reflectivity) {
        sum += std::norm(value);
    }
    return sum;
}

} // namespace

class SceneTest : public QObject {
    Q_OBJECT

private slots:
    static void theGroundStaysAsSatellitesChange() {
        const auto groundOf = [](const std::string& assignments) {
            const Scenario scenario = test::smallSar(
                "scene.pattern=harbour scene.size=400 antenna.pointing=stripmap " + assignments);
            return sar::Study(scenario, {}).simulation().scene.reflectivity;
        };
        const std::vector<Complex> one = groundOf("");
        QVERIFY(groundOf("satellite=3") == one);
        QVERIFY(groundOf("satellite=2 satellite.2.offset_across=400 satellite.waveform=gold") ==
                one);
        QVERIFY(groundOf("satellite=2 formation.spacing=20km").size() > 2 * one.size());
    }

    static void aPictureIsUprightInTheImage() {
        RunContext context = sarContext();
        context.readPicture = twoCorners;
        const RunResult result = sar::kind().run(
            smallSar("scene.point=0 scene.pattern=picture scene.picture=corners.png scene.size=320 "
                     "image.spacing=2 image.width=160 image.height=80"),
            context);
        const auto level = [&](std::size_t column, std::size_t row) {
            RasterInfo info;
            info.x.values.count = info.y.values.count = 36;
            std::vector<Complex> values(std::size_t{36} * 36);
            result.rasters.at(0)->read({40 * column + 2, 40 * row + 2, 36, 36}, values);
            return toDecibels(meanPower(HostRaster(info, values)));
        };
        CW_COMPARE_NEAR(level(0, 1) - level(3, 0), 6, 0.7);
        CW_VERIFY_BELOW(level(0, 0), level(0, 1) - 15);
        CW_VERIFY_BELOW(level(3, 1), level(0, 1) - 15);
    }

    static void crossSectionDoesNotDependOnThePatches() {
        for (const std::string patches : {"2", "8", "3200"}) {
            CW_COMPARE_NEAR(crossSection(sceneOf("scene.pattern=picture scene.picture=corners.png "
                                                 "scene.size=40 scene.patches=" +
                                                 patches)),
                            125, 1e-3);
        }
    }

    static void patternsCoverTheirShareOfTheGround() {
        const std::string square = " scene.size=100 scene.patches=65536";
        CW_COMPARE_NEAR(crossSection(sceneOf("scene.pattern=checkerboard" + square)), 5000, 0.01);
        CW_COMPARE_NEAR(crossSection(sceneOf("scene.pattern=random" + square)), 10000, 150);
        CW_COMPARE_NEAR(crossSection(sceneOf("scene.pattern=rings scene.repeats=4" + square)),
                        pi * (50 * 50 - 37.5 * 37.5 + 25 * 25 - 12.5 * 12.5), 15);
        const sar::Scene board = sceneOf("scene.pattern=checkerboard scene.repeats=2 scene.size=2 "
                                         "scene.patches=4 scene.random_phase=false");
        QCOMPARE(board.reflectivity, (std::vector<Complex>{1, 0, 0, 1}));
    }

    static void randomScenesHaveAsManyPatchesAsAskedFor() {
        for (const std::size_t count : {1, 2, 7, 1000, 50000}) {
            QCOMPARE(sceneOf("scene.pattern=random scene.patches=" + std::to_string(count))
                         .position.size(),
                     count);
        }
    }

    static void oversamplingSetsThePatchesToACell() {
        const Report report =
            checkSar(smallSar("scene.pattern=harbour scene.size=400 scene.oversampling=2"));
        const double cells =
            400 * 400 / figure(report, "resolution_x") / figure(report, "resolution_y");
        CW_COMPARE_NEAR(figure(report, "patches") / cells, 4, 0.1);
    }

    static void patchesLieOnTheEllipsoid() {
        for (const Vec3 position :
             sceneOf("scene.pattern=random scene.size=100km scene.patches=25").position) {
            CW_COMPARE_NEAR(toGeodetic(wgs84, position).height, 0, 1e-6);
        }
    }

    static void theSeedPicksThePhases() {
        const std::string scene = "scene.pattern=harbour scene.patches=100 seed=";
        QVERIFY(sceneOf(scene + "1").reflectivity == sceneOf(scene + "1").reflectivity);
        QVERIFY(sceneOf(scene + "1").reflectivity != sceneOf(scene + "2").reflectivity);
    }
};

CW_TEST_SUITE(SceneTest)
#include "scene_test.moc"
