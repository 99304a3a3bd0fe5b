#include "core/image/image_file.hpp"
#include "core/io/atomic_file.hpp"
#include "core/run/catalog.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/sar_runs.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"

#include <random>

using namespace cw;
using test::figure;
using test::refusal;

namespace {

constexpr const char* point = "radar.prf=300 scene.pattern=points scene.point.x=10.4 "
                              "scene.point.y=-20.7 image.spacing=1.2 image.width=200 "
                              "image.height=160 image.center_x=0 image.center_y=0 ";

RunResult run(const Scenario& scenario, std::vector<std::filesystem::path> files = {},
              std::size_t memory = 0) {
    RunContext context = test::sarContext();
    context.datasets = std::move(files);
    context.memory = memory;
    return kindOf(scenario).run(scenario, context);
}

RunResult simulate(std::vector<std::filesystem::path> files, const std::string& changes = {}) {
    return run(test::smallSar(point + changes), std::move(files));
}

Scenario imageIn(const std::filesystem::path& file, std::string_view changes = {}) {
    return test::with(openInputs({std::string(imagePrefix) + file.string()}), changes);
}

double measured(const Measurement& measurement, std::string_view key) {
    return figure({measurement.figures, {}}, key);
}

} // namespace

class ImageKindTest : public QObject {
    Q_OBJECT

    test::Scratch folder_;
    RunResult simulated_;

    void compareWithTheSimulation(const std::filesystem::path& file) {
        const RunResult result = run(imageIn(file));
        const RasterInfo& info = result.rasters.at(0)->info();
        const RasterInfo& original = simulated_.rasters.at(0)->info();
        QCOMPARE(info.locate(-100, 70) + ", 0.0 m", original.locate(-100, 70));
        QVERIFY(!info.bearings.empty());
        for (const Bearing& bearing : info.bearings) {
            const auto same = std::ranges::find(original.bearings, bearing.label, &Bearing::label);
            CW_VERIFY_BELOW(std::hypot(bearing.x - same->x, bearing.y - same->y), 1e-3);
        }
        const Measurement found = result.measure(14, -17);
        CW_VERIFY_BELOW(std::hypot(found.x - 10.4, found.y + 20.7), 0.02);
        CW_COMPARE_NEAR(measured(found, "level"), 0, 0.05);
        CW_COMPARE_NEAR(measured(found, "pslr_x"), -13.26, 0.3);
        const Measurement& known = simulated_.report.targets.at(0);
        CW_COMPARE_NEAR(measured(found, "width_x"), measured(known, "range_width"), 0.02);
        CW_COMPARE_NEAR(measured(found, "width_y"), measured(known, "azimuth_width"), 0.02);
    }

private slots:
    void initTestCase() { simulated_ = simulate({folder_ / "a.h5", folder_ / "a.nitf"}); }

    void hdf5AndSicdShowWhatTheSimulationDid() {
        for (const char* name : {"a.h5", "a.nitf"}) {
            compareWithTheSimulation(folder_ / name);
            const RunResult result = run(imageIn(folder_ / name), {folder_ / "again.h5"});
            QCOMPARE(result.rasters[0]->info().bearings.size(), 3U);
            compareWithTheSimulation(folder_ / "again.h5");
        }
    }

    void geoTiffsAndMapsKeepTheirPlace() {
        if (!maps::available()) {
            QSKIP("the GDAL module is absent");
        }
        simulate({folder_ / "a.tif"});
        compareWithTheSimulation(folder_ / "a.tif");
        QVERIFY(image::isRadarGeoTiff(folder_ / "a.tif"));
        const auto labelIn = [&](const char* name) {
            return run(imageIn(folder_ / name)).rasters[0]->info().x.label;
        };
        QCOMPARE(labelIn("a.tif"), "Ground range x");
        for (const std::string crs : {"utm", "EPSG:4326"}) {
            const RunResult made =
                simulate({folder_ / "map.tif", folder_ / "map.h5"},
                         "image.center_x=auto image.center_y=auto map.crs=" + crs);
            const RasterInfo& original = made.rasters[0]->info();
            QCOMPARE(labelIn("map.tif"), crs == "utm" ? "Easting" : "East of the centre");
            for (const char* name : {"map.h5", "map.tif", "copy.h5"}) {
                const RunResult result = run(imageIn(folder_ / name), {folder_ / "next.h5"});
                rename(folder_ / "next.h5", folder_ / "copy.h5");
                const RasterInfo& info = result.rasters[0]->info();
                QVERIFY(result.rasters[0]->values() == made.rasters[0]->values());
                QCOMPARE(info.locate(info.x.values.at(9), info.y.values.at(3)) + ", 0.0 m",
                         original.locate(original.x.values.at(9), original.y.values.at(3)));
            }
        }
    }

    void onlyASimulationOpensAsItsScenario() {
        QCOMPARE(openInputs({folder_ / "a.h5"}).schema().kind, "sar");
        QCOMPARE(openInputs({folder_ / "a.nitf"}).schema().kind, "image");
        QCOMPARE(openAsData({folder_ / "a.h5", folder_ / "a.h5"}).schema().kind, "sar");

        copy(folder_ / "a.h5", folder_ / "cube.h5");
        const RunResult focused =
            run(test::with(openAsData({folder_ / "cube.h5"}), "image.width=20 image.height=30"),
                {folder_ / "focused.h5"});
        remove(folder_ / "cube.h5");
        QVERIFY(run(openInputs({folder_ / "focused.h5"})).rasters.at(0)->values() ==
                focused.rasters.at(0)->values());
        writeFile(folder_ / "other.mat", "MATLAB");
        CW_VERIFY_CONTAINS(
            refusal([&] { openInputs({folder_ / "focused.h5", folder_ / "other.mat"}); }),
            "finished image");
    }

    void aCropKeepsItsCoordinates() {
        const RunResult result = run(imageIn(
            folder_ / "a.nitf", "crop.width=50 crop.height=999 crop.center_x=12 crop.center_y=9"));
        const RasterInfo& info = result.rasters[0]->info();
        QCOMPARE(info.x.values.count, 50U);
        QCOMPARE(info.y.values.count, 160U);
        CW_COMPARE_NEAR(info.x.values.middle(), 12, 1e-9);
        CW_COMPARE_NEAR(result.report.targets.at(0).x, 10.4, 0.02);
        CW_VERIFY_CONTAINS(refusal([&] { run(imageIn(folder_ / "a.nitf", "crop.center_x=500")); }),
                           "outside the image");
    }

    void anImagePastMemoryKeepsItsPeakAndExportsWhole() {
        const RunResult whole = run(imageIn(folder_ / "a.nitf"));
        const RunResult small = run(imageIn(folder_ / "a.nitf"), {folder_ / "all.h5"}, 50'000);
        QCOMPARE(small.rasters[0]->width(), 67U);
        QCOMPARE(small.report.warnings.size(), 1U);
        QCOMPARE(small.rasters[0]->peak(), whole.rasters[0]->peak());
        QCOMPARE(measured(small.measure(10, -20), "width_x"),
                 measured(whole.measure(10, -20), "width_x"));
        QVERIFY(run(imageIn(folder_ / "all.h5")).rasters[0]->values() ==
                whole.rasters[0]->values());
    }

    void twoImagesGiveTheirPhaseAndCoherence() {
        const std::string speckle = "scene.pattern=harbour scene.size=260 scene.patches=20000 ";
        simulate({folder_ / "first.h5"}, speckle);
        simulate({folder_ / "other.h5"}, speckle + "seed=2");
        const Scenario same = openInputs({folder_ / "first.h5", folder_ / "first.h5"});
        CW_COMPARE_NEAR(figure(run(same).report, "mean_coherence"), 1, 1e-4);

        const Scenario apart = openInputs({folder_ / "first.h5", folder_ / "other.h5"});
        const RunResult result = run(apart);
        QVERIFY(result.rasters.at(0)->info().isOfPhase);
        CW_VERIFY_BELOW(figure(result.report, "mean_coherence"), 0.5);

        // In small blocks, and by way of a file.
        run(apart, {folder_ / "both.h5"}, 200'000);
        const RunResult again = run(openInputs({folder_ / "both.h5"}));
        QVERIFY(again.rasters.at(0)->info().isOfPhase);
        const std::vector<Complex> stored = again.views.at(0).make(test::sarContext())->values();
        const std::vector<Complex> coherence = result.rasters.at(1)->values();
        for (std::size_t i = 0; i < coherence.size(); ++i) {
            CW_VERIFY_BELOW(std::abs(stored.at(i) - coherence[i]), 1e-3);
        }
    }

    void imagesOnDifferentGridsAreRefused() {
        for (const auto& [change, words] :
             {std::pair{"image.width=100", "200 x 160 pixels of 1.2 m x 1.2 m against 100 x 160"},
              {"image.center_x=6", "5.0 pixels apart"},
              {"platform.squint=5", "pixels apart"}}) {
            simulate({folder_ / "b.nitf"}, change);
            CW_VERIFY_CONTAINS(
                refusal([&] { run(openInputs({folder_ / "a.h5", folder_ / "b.nitf"})); }), words);
        }
        const std::string one = folder_ / "a.nitf";
        CW_VERIFY_CONTAINS(refusal([&] { run(openInputs({one, one, one})); }), "names 3 images");
    }

    void damagedFilesAreNamed() {
        const std::string good = test::contentsOf(folder_ / "a.nitf");
        const auto refusalOf = [&](const std::string& bytes) {
            writeFile(folder_ / "bad.nitf", bytes);
            return refusal([&] { run(openInputs({folder_ / "bad.nitf"})); });
        };
        const auto changed = [&](std::string_view from, std::string_view to) {
            return refusalOf(std::string(good).replace(good.find(from), to.size(), to));
        };
        CW_VERIFY_CONTAINS(refusalOf(""), "is empty");
        CW_VERIFY_CONTAINS(refusalOf(good.substr(0, good.size() - 1)), "cut off");
        CW_VERIFY_CONTAINS(changed("NITF02.10", "NITF02.00"), "NITF02.10");
        CW_VERIFY_CONTAINS(changed("0000020000000160", "9999999999999999"), "is damaged");
        CW_VERIFY_CONTAINS(changed("0000020000000160", "-000020x"), "NROWS");
        CW_VERIFY_CONTAINS(changed("0NC2", "0C82"), "compressed");
        CW_VERIFY_CONTAINS(changed("XML_DATA_CONTENT", "TRE"), "without SICD");
        CW_VERIFY_CONTAINS(changed("<NumRows>200", "<NumRows>900"), "do not hold");
        CW_VERIFY_CONTAINS(changed("RE32F_IM32F", "RE16I_IM16I"), "do not hold");
        CW_VERIFY_CONTAINS(changed("<SS>1.2", "<SS>0.0"), "Grid/Row/SS");
        CW_VERIFY_CONTAINS(
            changed("<SICD xmlns=\"urn:SICD:1.4.0\">", "<!DOCTYPE SICD []><SICD     >"), "DOCTYPE");
    }

    void noFlippedByteCrashesIt() {
        simulate({folder_ / "tiny.nitf"}, "image.width=8 image.height=8");
        const std::string good = test::contentsOf(folder_ / "tiny.nitf");
        std::mt19937 random(1);
        int refused = 0;
        for (int trial = 0; trial < 400; ++trial) {
            std::string bytes = good;
            const std::size_t reach = trial % 2 == 0 ? 930 : bytes.size();
            bytes[random() % reach] = "09-e \xff"[random() % 6];
            std::ofstream(folder_ / "bad.nitf", std::ios::binary) << bytes;
            refused += refusal([&] { run(imageIn(folder_ / "bad.nitf")); }) != "(accepted)" ? 1 : 0;
        }
        QVERIFY(refused > 50 && refused < 350);
    }

    static void aRealImageLiesWhereItSays() {
        CW_REQUIRE_DATA();
        const auto file = image::openImage(test::dataFolder() / "sar/sicd/sicd_50x50.nitf");
        const RasterInfo& info = file->contents().info();
        // The file lists the place of the pixel before its first, to within a pixel of 11 m.
        const auto corner = file->contents().position(info.x.values.start - info.x.values.step,
                                                      info.y.values.start - info.y.values.step);
        const Vec3 listed = toCartesian(wgs84, {45.2921069 * degree, -73.5903708 * degree, -5.3});
        CW_VERIFY_BELOW(distance(corner.value_or(Vec3{}), listed), 11);
    }
};

CW_TEST_SUITE(ImageKindTest)
#include "image_kind_test.moc"
