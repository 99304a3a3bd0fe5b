#include "core/sar/terrain/drape.hpp"
#include "core/sar/terrain/elevation_model.hpp"
#include "core/sar/terrain/lighting.hpp"
#include "core/sar/terrain/mountain.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/terrain_files.hpp"

using namespace cw;
using namespace cw::sar;

namespace {

Chart planeAt(Frame frame, Geodetic place) {
    const Compass compass = compassAt(place);
    const Vec3 x = rotate(compass.east, compass.up, 0.4);
    return {frame,
            Surface{toCartesian(bodyOf(frame), place), x, cross(compass.up, x), bodyOf(frame)}};
}

/// The farthest that a pixel lies from its line, or above or below the elevation.
double worstError(const Drape& drape, const Axis& x, const Axis& y) {
    std::vector<Vec3> positions(x.count * y.count);
    drape.place(x, y, positions);
    double worst = 0;
    for (std::size_t i = 0; i < positions.size(); ++i) {
        const Geodetic place = placeOf(drape.chart().frame(), positions[i]);
        const Vec3 wanted{x.at(i % x.count), y.at(i / x.count), 0};
        const double error =
            distance(drape.chart().coordinatesOf(positions[i]), wanted) +
            std::abs(place.height - drape.elevation().height(place.latitude, place.longitude));
        worst = std::isfinite(error) ? std::max(worst, error) : HUGE_VAL;
    }
    return worst;
}

/// A ridge along y at x = 0, with slopes of 2 and a crest 100 m high.
class Ridge final : public Ground {
public:
    void place(const Axis& x, const Axis& y, std::span<Vec3> positions) const override {
        for (std::size_t i = 0; i < x.count * y.count; ++i) {
            const double east = x.at(i % x.count);
            positions[i] = {east, y.at(i / x.count), std::max(100 - 2 * std::abs(east), 0.0)};
        }
    }
};

Collection seenFrom(Vec3 tx, Vec3 rx) {
    Collection collection;
    collection.pulses = collection.receivers = collection.transmitters = 1;
    collection.txPosition = {tx};
    collection.rxPosition = {rx};
    return collection;
}

} // namespace

class DrapeTest : public QObject {
    Q_OBJECT

private slots:
    static void liesOnTheMoon_data() {
        QTest::addColumn<double>("latitude");
        QTest::addColumn<double>("longitude");
        QTest::addColumn<double>("spacing");
        QTest::addColumn<double>("offset");
        QTest::newRow("near the centre") << 20.0 << 40.0 << 2.0 << 0.0;
        QTest::newRow("far from it") << 20.0 << 40.0 << 20.0 << 300e3;
        QTest::newRow("over the seam") << -5.0 << 0.0 << 30.0 << 0.0;
        QTest::newRow("over a pole") << -90.0 << 0.0 << 100.0 << 0.0;
        QTest::newRow("a continent") << 60.0 << 180.0 << 5e3 << 0.0;
    }

    static void liesOnTheMoon() {
        QFETCH(const double, latitude);
        QFETCH(const double, longitude);
        QFETCH(const double, spacing);
        QFETCH(const double, offset);
        const test::Scratch scratch;
        test::writeLdem(scratch / "ldem_1.img");
        const Drape drape(planeAt(Frame::moon, {latitude * degree, longitude * degree}),
                          openElevationModel(scratch / "ldem_1.img", {Frame::moon}), {});
        CW_VERIFY_BELOW(
            worstError(drape, Axis::around(offset, spacing, 150), Axis::around(0, spacing, 131)),
            2e-4);
    }

    static void liesOnSteepGround() {
        const Geodetic foot{0.8, 0.2, 1500};
        const Drape drape(planeAt(Frame::earth, {0.801, 0.2}), mountain(foot, 3000, 6000, 1), {});
        const Vec3 top = drape.chart().coordinatesOf(toCartesian(wgs84, foot));
        CW_VERIFY_BELOW(
            worstError(drape, Axis::around(top.x + 900, 3, 200), Axis::around(top.y, 3, 90)), 2e-4);
        CW_VERIFY_BELOW(worstError(drape, Axis::around(top.x, 3, 200), {top.y, 3, 1}), 2e-4);
    }

    static void followsAMap() {
        CW_REQUIRE_MAPS();
        const Geodetic foot{34 * degree, -118 * degree};
        for (const char* crs : {"EPSG:32611", "EPSG:4326", "EPSG:2229", "EPSG:3857"}) {
            const Drape drape({Frame::earth, maps::openProjection(crs, Frame::earth), foot},
                              mountain(foot, 3000, 6000, 1), {});
            const Vec3 top = drape.chart().coordinatesOf(toCartesian(wgs84, foot));
            CW_VERIFY_BELOW(
                worstError(drape, Axis::around(top.x, 40, 100), Axis::around(top.y, 40, 90)), 2e-4);
        }
    }

    static void aRidgeHidesWhatEitherEndCannotSee() {
        const Ridge ridge;
        const Vec3 west{-3000, 0, 2100};
        const Vec3 east{1000, 0, 1100};
        const Lighting light(ridge, {}, {-300, 300, -300, 300}, seenFrom(west, east));
        // The lines over the crest meet the ground at x = 150 and x = -100.
        for (const auto& [x, seen] :
             {std::pair{-104, 1}, {-96, 0}, {-20, 0}, {20, 0}, {146, 0}, {154, 1}}) {
            CW_COMPARE_NEAR(light.ofGround(ridge.at(x, 40)), seen, 1e-6);
        }
        QCOMPARE(light.ofPoint({120, 0, 17}, 17), 0);
        QCOMPARE(light.ofPoint({120, 0, 23}, 23), 1);
    }

    static void groundBeyondTheSceneCastsAShadow() {
        const Vec3 low{-20e3, 0, 1100};
        const Lighting light(Ridge(), {}, {1400, 2200, -50, 50}, seenFrom(low, low));
        QCOMPARE(light.ofGround({1750, 0, 0}), 0);
        CW_COMPARE_NEAR(light.ofGround({2100, 0, 0}), 1, 1e-6);
    }

    static void aSlopeShinesAsTheAreaThatItShows() {
        const Vec3 radar{-4e5, 0, 5e5};
        const Lighting light(Ridge(), {}, {-300, 300, -300, 300}, seenFrom(radar, radar));
        const double incidence = std::atan(0.8);
        const double slope = std::atan(2);
        CW_COMPARE_NEAR(std::pow(light.ofGround({-25, 0, 50}), 2),
                        std::cos(incidence - slope) / std::cos(slope) / std::cos(incidence), 1e-3);
    }
};

CW_TEST_SUITE(DrapeTest)
#include "drape_test.moc"
