#include "core/io/atomic_file.hpp"
#include "core/sar/terrain/elevation_model.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/terrain_files.hpp"

using namespace cw;
using maps::Placement;
using maps::Point;
using sar::Datum;
using sar::openElevationModel;

namespace {

double heightAt(const sar::Elevation& model, double latitude, double longitude) {
    return model.height(latitude * degree, longitude * degree);
}

maps::Layout layoutOn(const std::string& crs, const Axis& x, const Axis& y) {
    return {.width = x.count, .height = y.count, .placement = Placement::onAxes(crs, x, y)};
}

} // namespace

class ElevationTest : public QObject {
    Q_OBJECT

private slots:
    static void findsTheMoonsHighestPoint() {
        CW_REQUIRE_DATA();
        const auto moon =
            openElevationModel(test::dataFolder() / "sar/dem/ldem_4.img", {Frame::moon});
        CW_COMPARE_NEAR(heightAt(*moon, 5.375, 201.375), 10504, 1e-6);
        CW_COMPARE_NEAR(heightAt(*moon, 5.375, 201.375 - 360), 10504, 1e-6);
    }

    static void closesAGlobeAtItsSeamAndItsPoles() {
        const test::Scratch scratch;
        test::writeLdem(scratch / "LDEM_1.IMG");
        const auto moon = openElevationModel(scratch / "LDEM_1.IMG", {Frame::moon});
        for (const double longitude : {-0.2, 0.0, 0.3, 179.9, 255.8, 359.9, 725.0}) {
            CW_COMPARE_NEAR(heightAt(*moon, 13.9, longitude),
                            test::hills({13.9 * degree, longitude * degree}), 1.0);
            for (const double pole : {-90, 90}) {
                CW_COMPARE_NEAR(heightAt(*moon, pole, longitude), heightAt(*moon, pole, 77), 1e-6);
                CW_COMPARE_NEAR(heightAt(*moon, pole, longitude), test::hills({pole * degree}),
                                10.0);
            }
        }
        CW_VERIFY_CONTAINS(test::refusal([&] { openElevationModel(scratch / "LDEM_1.IMG", {}); }),
                           "of the Moon");
    }

    static void crossesTheAntimeridian() {
        CW_REQUIRE_MAPS();
        const test::Scratch scratch;
        test::writeHeights(scratch / "a.tif", layoutOn("EPSG:4326", {179, 0.1, 21}, {-17, 0.1, 9}),
                           [](Point p) { return 100 * (p.x - 179); });
        const auto model = openElevationModel(scratch / "a.tif", {});
        CW_COMPARE_NEAR(heightAt(*model, -16.6, 179.55), 55, 1e-4);
        CW_COMPARE_NEAR(heightAt(*model, -16.6, -179.55), 145, 1e-4);
        QVERIFY(!model->covers({-16.6 * degree, -178 * degree}));
        CW_COMPARE_NEAR(heightAt(*model, -16.6, -178), 200, 1e-4);
    }

    static void readsRadiiInKilometresOnAPolarMap() {
        CW_REQUIRE_MAPS();
        const test::Scratch scratch;
        maps::Layout layout = layoutOn("+proj=stere +lat_0=-90 +R=1737400",
                                       Axis::around(0, 1e3, 41), Axis::around(0, 1e3, 41));
        layout.bands[0].unit = "km";
        test::writeHeights(scratch / "a.tif", layout, [](Point p) { return 1737.4 + 1e-4 * p.x; });
        const auto model = openElevationModel(scratch / "a.tif", {Frame::moon});
        const double east = 2 * 1737400 * std::tan(0.1 * degree) * std::sin(50 * degree);
        CW_COMPARE_NEAR(heightAt(*model, -89.8, 50), 0.1 * east, 0.15);
        CW_VERIFY_CONTAINS(test::refusal([&] { openElevationModel(scratch / "a.tif", {}); }),
                           "radius 1737 km");
    }

    static void fillsVoidsFromAround() {
        CW_REQUIRE_MAPS();
        const test::Scratch scratch;
        test::writeHeights(scratch / "a.tif", layoutOn("", {0, 1, 600}, {0, 1, 300}), [](Point p) {
            const double hole = p.x < 256 ? std::nan("") : -32768;
            return std::hypot(p.x - 256, p.y - 250) < 12 ? hole : 500 + 0.1 * p.x;
        });
        const auto model = openElevationModel(scratch / "a.tif", {Frame::local});
        for (int x = 230; x < 280; ++x) {
            CW_COMPARE_NEAR(model->height(253.3, x + 0.4), 500.04 + 0.1 * x, 1.0);
        }
        QVERIFY(model->covers({250, 240}));
        QVERIFY(!model->covers({250, 250}));
        QVERIFY(!model->covers({250, 260}));
    }

    // EGM96 is 106.9 m below the ellipsoid at its lowest, at 4.75 N 78.75 E.
    static void liftsHeightsFromTheGeoid() {
        CW_REQUIRE_MAPS();
        const test::Scratch scratch;
        const auto open = [&](const std::string& crs, Datum datum) {
            test::writeHeights(
                scratch / "a.tif",
                layoutOn(crs, Axis::around(78.75, 1e-3, 40), Axis::around(4.75, 1e-3, 40)),
                [](Point) { return 10; });
            return openElevationModel(scratch / "a.tif", {.datum = datum});
        };
        for (const auto& [crs, datum, height] :
             {std::tuple{"EPSG:4326+5773", Datum::automatic, -96.9},
              {"EPSG:4326+3855", Datum::automatic, -96.9},
              {"EPSG:4326", Datum::geoid, -96.9},
              {"EPSG:4326+5773", Datum::ellipsoid, 10},
              {"EPSG:4979", Datum::automatic, 10},
              {"EPSG:4326", Datum::automatic, 10}}) {
            CW_COMPARE_NEAR(heightAt(*open(crs, datum), 4.75, 78.75), height, 1.0);
        }
        QCOMPARE(open("EPSG:4326", Datum::automatic)->warnings().size(), 1);
        QVERIFY(open("EPSG:4326+5773", Datum::automatic)->warnings().empty());
        QVERIFY(open("EPSG:4979", Datum::automatic)->warnings().empty());
    }

    static void followsNoNameInAFile() {
        CW_REQUIRE_MAPS();
        const test::Scratch scratch;
        test::writeHeights(scratch / "a.tif", layoutOn("", {0, 1, 4}, {0, 1, 4}),
                           [](Point) { return 1; });
        writeFile(scratch / "a.vrt",
                  "<VRTDataset rasterXSize='4' rasterYSize='4'><GeoTransform>0,1,0,4,0,-1"
                  "</GeoTransform><VRTRasterBand dataType='Float32' band='1'><SimpleSource>"
                  "<SourceFilename relativeToVRT='1'>a.tif</SourceFilename></SimpleSource>"
                  "</VRTRasterBand></VRTDataset>");
        CW_VERIFY_CONTAINS(test::refusal([&] { maps::openRaster(scratch / "a.vrt"); }),
                           "gdal_translate");
        CW_VERIFY_CONTAINS(test::refusal([&] {
                               maps::openRaster("/vsisubfile/0," + (scratch / "a.tif").string());
                           }),
                           "is not a file");
        const std::string crs = (scratch / "crs.txt").string();
        writeFile(crs, "+proj=utm +zone=11 +datum=WGS84");
        for (const std::string& text : {crs, "+init=" + crs + ":a"}) {
            QVERIFY(
                test::refusal([&] { maps::openProjection(text, Frame::earth); }).startsWith("is "));
        }
    }

    static void keepsAMapThatGeoTiffKeysLack() {
        CW_REQUIRE_MAPS();
        const test::Scratch scratch;
        const auto written = [&](const std::string& crs) {
            test::writeHeights(scratch / "a.tif", layoutOn(crs, {0, 1, 4}, {0, 1, 4}),
                               [](Point) { return 1; });
            return maps::openProjection(maps::openRaster(scratch / "a.tif")->layout().placement.crs,
                                        Frame::moon)
                ->toBody({1e5, 2e5});
        };
        for (const char* crs : {"+proj=ob_tran +o_proj=eqc +o_lat_p=30 +o_lon_p=20 +R=1737400",
                                "+proj=eqc +R=1737400"}) {
            CW_COMPARE_NEAR(written(crs).latitude,
                            maps::openProjection(crs, Frame::moon)->toBody({1e5, 2e5}).latitude,
                            1e-9);
        }
        QCOMPARE(scratch.entries(), 1);
        maps::createGeoTiff(scratch / "abandoned.tif", layoutOn("", {0, 1, 4}, {0, 1, 4}));
        QCOMPARE(scratch.entries(), 1);
    }
};

CW_TEST_SUITE(ElevationTest)
#include "elevation_test.moc"
