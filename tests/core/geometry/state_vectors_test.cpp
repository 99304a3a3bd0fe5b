#include "core/base/numbers.hpp"
#include "core/geometry/beam.hpp"
#include "core/geometry/ephemeris.hpp"
#include "core/geometry/tle.hpp"
#include "core/io/csv.hpp"
#include "tests/support/orbits.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::test;

namespace {

Ephemeris imported(const std::string& text, OrbitFrame frame = OrbitFrame::earthFixed) {
    return {std::make_shared<StateVectors>(CsvTable(text, "a.csv"), "a.csv"), frame, "a.csv"};
}

double worstError(const Ephemeris& orbit, const Path& truth) {
    const Path path = orbit.path(orbit.first());
    const double duration = secondsBetween(orbit.first(), orbit.last());
    double worst = 0;
    for (int i = 0; i <= 997; ++i) {
        const double time = duration * i / 997;
        worst = std::max(worst, distance(path(time).position, truth(time).position));
    }
    return worst;
}

Motion inertialSample(double time) {
    Motion motion = sampleOrbit()(time);
    motion.position = rotate(motion.position, {0, 0, 1}, siderealRate * time);
    return motion;
}

std::string rowsWithVelocity(int rows, double velocityUnit) {
    std::string text;
    for (int row = 0; row < rows; ++row) {
        const Motion motion = sampleOrbit()(10 * row);
        const Vec3 p = motion.position;
        const Vec3 v = (1 / velocityUnit) * motion.velocity;
        text += fmt::format("{},{},{},{},{},{},{}\n", 10 * row, p.x, p.y, p.z, v.x, v.y, v.z);
    }
    return text;
}

} // namespace

class StateVectorsTest : public QObject {
    Q_OBJECT

private slots:
    static void interpolatesWellUnderAWavelength() {
        for (const auto& [step, limit] : {std::pair{10, 1e-5}, {60, 1e-4}, {120, 0.02}}) {
            const Ephemeris orbit =
                imported("t,x_km,y_km,z_km\n" + stateRows(sampleOrbit(), 40, step));
            CW_VERIFY_BELOW(worstError(orbit, sampleOrbit()), limit);
        }
        const Ephemeris orbit = imported("t,x_km,y_km,z_km\n" + stateRows(sampleOrbit(), 40, 10));
        CW_VERIFY_BELOW(distance(orbit.path({})(123).velocity, sampleOrbit()(123).velocity), 1e-5);
    }

    static void usesVelocitiesOnlyWhereRowsAreFew() {
        const std::string header = "time_s,x,y,z,vx (km/s),V_y [km/s],z_dot_km_s\n";
        CW_VERIFY_BELOW(worstError(imported(header + rowsWithVelocity(2, 1e3)), sampleOrbit()),
                        1e-3);
        CW_VERIFY_BELOW(worstError(imported(header + rowsWithVelocity(5, 1e3)), sampleOrbit()),
                        1e-6);
        CW_VERIFY_BELOW(worstError(imported(header + rowsWithVelocity(9, 999)), sampleOrbit()),
                        1e-6);
    }

    static void readsHeadersAsPeopleWriteThem() {
        for (const std::string header :
             {"Time (s),X (km),Y (km),Z (km)\n", "epoch,pos_x_km,pos_y_km,pos_z_km\n",
              "seconds,ECEF X [km],ECEF Y [km],ECEF Z [km]\n", "t,x_km,y_km,z_km\ns,km,km,km\n"}) {
            CW_VERIFY_BELOW(
                worstError(imported(header + stateRows(sampleOrbit(), 9, 10)), sampleOrbit()),
                1e-5);
        }
    }

    static void keepsEveryDigitOfLargeTimes() {
        std::string text = "time,x,y,z\n";
        for (int row = 0; row < 20; ++row) {
            const Vec3 p = sampleOrbit()(10.001 * row).position;
            text +=
                fmt::format("{}.{:03},{},{},{}\n", 1'400'000'000 + 10 * row, row, p.x, p.y, p.z);
        }
        CW_VERIFY_BELOW(worstError(imported(text), sampleOrbit()), 1e-4);
    }

    static void turnsInertialRowsWithTheEarth() {
        const std::string rows = stateRows(inertialSample, 30, 10);
        CW_VERIFY_BELOW(
            worstError(imported("t,x_km,y_km,z_km\n" + rows, OrbitFrame::inertial), sampleOrbit()),
            1e-5);

        const MeanElements elements = TleFile(sampleTle, "").find("RADAR-A");
        const Instant start = std::chrono::ceil<std::chrono::hours>(elements.epoch);
        std::string dated = "utc,x_teme,y_teme,z_teme\n";
        for (int row = 0; row < 30; ++row) {
            const Instant time = later(start, 10 * row);
            const Vec3 p = Sgp4(elements)(secondsBetween(elements.epoch, time)).position;
            dated += fmt::format("{},{},{},{}\n", formatInstant(time), p.x, p.y, p.z);
        }
        CW_VERIFY_BELOW(worstError(imported(dated), Ephemeris(elements).path(start)), 1e-5);
    }

    static void neverGuesses() {
        const auto refusalOf = [](const std::string& text) {
            return refusal([&] { return imported(text); });
        };
        const std::string header = "t,x_km,y_km,z_km\n";
        const std::string rows = stateRows(sampleOrbit(), 9, 10);
        CW_VERIFY_CONTAINS(refusalOf(rows), "start it with a header");
        CW_VERIFY_CONTAINS(refusalOf("t,x,y,z\n" + rows), "as in x_km");
        CW_VERIFY_CONTAINS(refusalOf("t,x_ft,y_ft,z_ft\n" + rows), "in metres or kilometres");
        CW_VERIFY_CONTAINS(refusalOf("n,x_km,y_km,z_km\n" + rows), "no column of times");
        CW_VERIFY_CONTAINS(refusalOf("t_ms,x_km,y_km,z_km\n" + rows), "check the units");
        CW_VERIFY_CONTAINS(refusalOf("t,x_j2000_km,y_km,z_km\n" + rows), "year 2000");
        CW_VERIFY_CONTAINS(refusalOf("t,x_eci_km,y_eci_km,z_eci_km\n" + rows),
                           "move as in Earth-fixed");
        CW_VERIFY_CONTAINS(refusalOf(header + stateRows(inertialSample, 9, 10)),
                           "move as in inertial");
        CW_VERIFY_CONTAINS(refusalOf(header + rows + rows), "a.csv:11:");
        CW_VERIFY_CONTAINS(refusalOf(header + stateRows(sampleOrbit(), 5, 10)), "too few rows");
        CW_VERIFY_CONTAINS(refusalOf(header + stateRows(sampleOrbit(), 9, 600)), "too far");
        CW_VERIFY_CONTAINS(refusalOf("t,x,y,z,vx,vy,vz\n" + rowsWithVelocity(3, 1e3)), "vx_km_s");
    }

    static void takesNoDayNumberForSeconds() {
        const auto table = [](const char* heading, double first, double unit) {
            std::string text = fmt::format("{},x,y,z\n", heading);
            for (int row = 0; row < 9; ++row) {
                const Vec3 p = sampleOrbit()(10 * row).position;
                text += fmt::format("{},{},{},{}\n", first + 10 * row / unit, p.x, p.y, p.z);
            }
            return text;
        };
        for (const auto& [heading, day] :
             {std::pair{"date", 42418.7}, {"time_days", 42418.7}, {"epoch", 2457437.2}}) {
            const std::string text = table(heading, day, 86400);
            CW_VERIFY_CONTAINS(refusal([&] { return imported(text); }), "day number");
        }
        CW_VERIFY_BELOW(worstError(imported(table("time", 42418, 1)), sampleOrbit()), 1e-5);
        CW_VERIFY_BELOW(worstError(imported(table("time_days", 2, 86400)), sampleOrbit()), 1e-3);
    }

    static void fliesAFormationAboutAnyOrbit() {
        const Orbit circle({7e6, 0, 1.7, 0.3, 0.2, 0.4});
        const RelativeOrbit relative{300, 100, -200, 0.7};
        for (const double time : {0, 1000, 4000}) {
            const Motion exact = circle.neighbour(relative)(time);
            const Motion linear = neighbourOf(circle, relative)(time);
            CW_VERIFY_BELOW(distance(linear.position, exact.position), 0.05);
            CW_VERIFY_BELOW(distance(linear.velocity, exact.velocity), 1e-4);
        }
    }

    static void drawsTheBeamOnTheGround() {
        // Straight down from 1 km, sides of 100 and 50 wavelengths reach 4.43 and 8.86 m.
        const Vec3 ground{wgs84.equatorial, 0, 0};
        Beam beam{ground + Vec3{1e3, 0, 0}, {-1, 0, 0}, {0, 1, 0}, 100, 50};
        CW_COMPARE_NEAR(footprintOf(beam, 4)[0].y, 4.43, 1e-3);
        CW_COMPARE_NEAR(std::abs(footprintOf(beam, 4)[1].z), 8.86, 1e-3);
        beam.length = 0.1;
        beam.origin.x += 999e3;
        const Vec3 edge = footprintOf(beam, 4)[0];
        CW_COMPARE_NEAR(angleBetween(edge, beam.origin - edge), pi / 2, 1e-6);
    }
};

CW_TEST_SUITE(StateVectorsTest)
#include "state_vectors_test.moc"
