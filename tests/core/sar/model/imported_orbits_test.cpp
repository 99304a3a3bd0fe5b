#include "core/geometry/tle.hpp"
#include "core/sar/fields.hpp"
#include "core/sar/kind.hpp"
#include "core/sar/model/constellation.hpp"
#include "core/sar/model/imported_orbits.hpp"
#include "tests/support/orbits.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/sar_runs.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::test;
using sar::Constellation;

class ImportedOrbitsTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

    /// Imports a file that it writes first.
    Scenario importing(const char* name, const std::string& text, const std::string& settings) {
        std::ofstream(scratch_ / name) << text;
        return smallSar(fmt::format("platform.path=imported orbit.file={} {}",
                                    (scratch_ / name).string(), settings));
    }

    Scenario radarA(const std::string& settings = {}) {
        return importing("a.tle", sampleTle, "orbit.name=RADAR-A " + settings);
    }

private slots:
    static void takesANumberAndADateWithoutQuotes() {
        const auto read = [](const std::string& orbit) {
            return fromToml("kind = 'sar'\n[orbit]\n" + orbit, std::array{sar::kind().schema}, "a");
        };
        QVERIFY(read("name = 100000\ntime = 2024-03-01T12:00:05.025-01:30\nafter = 95.1") ==
                read("name = '100000'\ntime = '2024-03-01T12:00:05.025-01:30'\nafter = '95.1'"));
    }

    static void focusesTerraSarXWithTanDemX() {
        CW_REQUIRE_DATA();
        const Scenario pair = smallSar(fmt::format(
            "platform.path=imported orbit.file={} orbit.name=TERRASAR-X satellite=2 "
            "satellite.2.orbit_name=TANDEM-X satellite.2.transmits=false image.spacing=0.1 "
            "effects.radar_equation=false image.width=1 image.height=1",
            (dataFolder() / "sar/tle/resource.txt").string()));
        const Constellation flown(pair);
        const Motion first = flown.motionOf(0, 0);
        const double baseline = distance(first.position, flown.motionOf(1, 0).position);
        CW_COMPARE_NEAR(toGeodetic(wgs84, first.position).height, 520e3, 10e3);
        QVERIFY(baseline > 50 && baseline < 2e3);
        CW_COMPARE_NEAR(std::abs(runSar(pair).rasters.at(0)->values()[0]), 1, 0.01);

        const Vec3 back = first.position - flown.target();
        const double incidence = angleBetween(back, compassAt({45 * degree, 10 * degree}).up);
        const double inRange = 0.886 * speedOfLight / (2 * 100e6 * std::sin(incidence));
        const double inAzimuth =
            0.886 * speedOfLight / 9.6e9 * length(back) / (2 * length(first.velocity) * 256 / 500);
        const Scenario one = with(pair, "satellite=1");
        const auto width = [](const Scenario& scenario, const char* along) {
            return measureCut(*runSar(with(scenario, along)).rasters.at(0)).width;
        };
        CW_COMPARE_NEAR(width(one, "image.width=201") / inRange, 1, 0.03);
        CW_COMPARE_NEAR(width(one, "image.height=201") / inAzimuth, 1, 0.02);
        const Report report = checkSar(pair);
        CW_COMPARE_NEAR(width(pair, "image.width=201") / figure(report, "resolution_x"), 1, 0.04);
        CW_COMPARE_NEAR(width(pair, "image.height=201") / figure(report, "resolution_y"), 1, 0.04);
    }

    void findsTheFirstPassThatFits() {
        const Constellation flown(radarA("orbit.squint=10 orbit.side=left orbit.pass=descending "
                                         "orbit.min_look_angle=30 orbit.max_look_angle=40"));
        // The same by a plain scan, a second at a time.
        const Ephemeris orbit(TleFile(sampleTle, "").find("RADAR-A"));
        const Path path = orbit.path(orbit.epoch());
        const auto fits = [&](const Motion& motion) {
            const Vec3 sight = flown.target() - motion.position;
            const double look = std::acos(-dot(unit(sight), motion.up)) / degree;
            const double squint = std::asin(dot(unit(sight), unit(motion.velocity))) / degree;
            return length(sight) < 1e6 && std::abs(squint - 10) < 0.4 && look > 30 && look < 40 &&
                   motion.velocity.z < 0 && TrackFrame(motion).fromWorld(sight).across < 0;
        };
        int second = 0;
        while (second < 2'000'000 && !fits(path(second))) {
            ++second;
        }
        CW_VERIFY_BELOW(distance(flown.reference().position, path(second).position), 8e3);
        CW_COMPARE_NEAR(viewOf(flown.reference(), flown.target()).squint / degree, 10, 1e-3);
    }

    void repeatsAPassAtItsTime() {
        const Constellation found(radarA());
        const Constellation given(radarA("orbit.time=" + found.middleTime()));
        QVERIFY(given.reference().position == found.reference().position);
        QVERIFY(Constellation(radarA("orbit.after=2024-03-20T00:00Z")).middleTime() > "2024-03-20");
        const Scenario timed = radarA("orbit.time=" + found.middleTime());
        const std::vector<Figure> figures = checkSar(timed).figures;
        QCOMPARE(std::ranges::count(figures, "Look angle at " + found.middleTime(), &Figure::label),
                 1);
        QVERIFY(!timed.applies(sar::fields().orbit.squint));
        QVERIFY(!timed.applies(sar::fields().platform.lookAngle));
        QVERIFY(fromToml(toToml(timed), std::array{sar::kind().schema}, "") == timed);
    }

    void mixesOwnOrbitsFormationAndOffsets() {
        const std::string three = "satellite=3 satellite.2.orbit_name=RADAR-B ";
        const Constellation plain(radarA(three));
        CW_COMPARE_NEAR(distance(plain.motionOf(0, 0).position, plain.motionOf(2, 0).position), 100,
                        1e-3);
        const Constellation alone(radarA("orbit.name=RADAR-B orbit.time=" + plain.middleTime()));
        QVERIFY(plain.motionOf(1, 0.1).position == alone.referenceAt(0.1).position);

        const Constellation moved(
            radarA(three + "satellite.2.offset_up=40 satellite.2.error_along=2"));
        const Motion before = plain.motionOf(1, 0);
        CW_COMPARE_NEAR(
            TrackFrame(before).fromWorld(moved.motionOf(1, 0).position - before.position).up, 40,
            1e-6);
        const sar::Simulation pulse = moved.fly(std::array<std::size_t, 1>{7});
        CW_COMPARE_NEAR(distance(pulse.tx[1].position, pulse.collection.txPosition[1]), 2, 1e-6);
    }

    void focusesFromStateVectorsAsFromTheirOrbit() {
        const std::string size = "image.width=16 image.height=16 image.spacing=1";
        const Scenario designed = smallSar(size);
        const Constellation truth(designed);
        const Path shifted = [&](double time) { return truth.referenceAt(time - 95); };
        const Scenario table =
            importing("a.csv", "t,x_km,y_km,z_km\n" + stateRows(shifted, 20, 10), size);
        QCOMPARE(Constellation(table).middleTime(), "95.000 s");
        const RunResult expected = runSar(designed);
        const RunResult actual = runSar(with(table, "orbit.time=95s"));
        for (std::size_t i = 0; i < 256; ++i) {
            CW_VERIFY_BELOW(
                std::abs(actual.rasters[0]->values()[i] - expected.rasters[0]->values()[i]), 1e-3);
        }
    }

    void offersAPlaceThatAShortTableSees() {
        const Scenario table = importing(
            "b.csv", "t,x_km,y_km,z_km\n" + stateRows(sampleOrbit(), 10, 10), "scene.longitude=99");
        CW_VERIFY_CONTAINS(refusal([&] { return Constellation(table); }), "move the scene, as to");
        const Geodetic place = sar::ImportedOrbits(table).placeInView().value_or(Geodetic{});
        const Constellation flown(
            with(table, fmt::format("scene.latitude={} scene.longitude={}", place.latitude / degree,
                                    place.longitude / degree)));
        CW_COMPARE_NEAR(viewOf(flown.reference(), flown.target()).look / degree, 35, 0.1);
    }

    void blamesTheRightField() {
        const auto refusalOf = [&](const char* settings) {
            return refusal<FieldError>([&] { return checkSar(radarA(settings)); });
        };
        CW_VERIFY_CONTAINS(refusalOf("orbit.file="), "orbit.file: is empty");
        CW_VERIFY_CONTAINS(refusalOf("orbit.file=missing.tle"), "orbit.file: missing.tle");
        CW_VERIFY_CONTAINS(refusalOf("orbit.name=BEACON"), "orbit.name: BEACON (90004) is a deep");
        CW_VERIFY_CONTAINS(refusalOf("satellite=2 satellite.2.orbit_name=90003"),
                           "satellite.2.orbit_name: is never above");
        CW_VERIFY_CONTAINS(refusalOf("orbit.time=noon"), "orbit.time: must be auto, or a time");
        CW_VERIFY_CONTAINS(refusalOf("orbit.time=2025-01-01T00:00Z"), "orbit.time: must be from");
        CW_VERIFY_CONTAINS(refusalOf("orbit.time=2024-03-01T12:00Z"),
                           "over the horizon of RADAR-A");
        CW_VERIFY_CONTAINS(refusalOf("scene.latitude=90"), "scene.latitude: is not seen");
        CW_VERIFY_CONTAINS(refusalOf("orbit.squint=60"), "orbit.max_look_angle: must be larger");
    }

    void readsAFileAgainOnceItChanges() {
        const Scenario scenario = radarA();
        QCOMPARE(refusal([&] { return Constellation(scenario); }), "(accepted)");
        std::ofstream(scratch_ / "a.tle") << "gone";
        CW_VERIFY_CONTAINS(refusal([&] { return Constellation(scenario); }), "no two-line");
    }
};

CW_TEST_SUITE(ImportedOrbitsTest)
#include "imported_orbits_test.moc"
