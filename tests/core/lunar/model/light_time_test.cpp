#include "core/lunar/model/flight.hpp"
#include "core/lunar/model/geometry.hpp"
#include "core/lunar/model/moon.hpp"
#include "tests/support/lunar_collects.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::lunar;

namespace {

constexpr Vec3 north{0, 0, 1};

/// Closed-form motion in axes fixed to the stars and to the Earth's centre.
struct Toy {
    static Vec3 moon(double t) { return rotate({3.8e8, 0, 0}, unit({0, -0.3, 1}), 2.7e-6 * t); }
    static Vec3 station(double t) { return rotate({5e6, 3e6, 2e6}, north, 7.29e-5 * t); }
    static Vec3 orbit(double t) {
        return rotate(1.79e6 * unit({-1, 0.6, 0.2}), unit({0.6, 1, 0}), 9.2e-4 * t);
    }
    static Vec3 receiver(double t) { return moon(t) + orbit(t); }
    static Vec3 ground(Vec3 fixed, double t) {
        return moon(t) + rotate(fixed, north, moonRotationRate * t);
    }
    static Vec3 moonFixed(Vec3 position, double t) {
        return rotate(position - moon(t), north, -moonRotationRate * t);
    }

    /// By bisection: how long light takes from `source` to reach `place` at `time`.
    static double lightTime(const std::function<Vec3(double)>& source, Vec3 place, double time) {
        double low = 0;
        double high = 2;
        for (int round = 0; round < 70; ++round) {
            const double middle = (low + high) / 2;
            (distance(source(time - middle), place) > speedOfLight * middle ? low : high) = middle;
        }
        return low;
    }
    static double direct(double t) { return lightTime(station, receiver(t), t); }
    static double echo(Vec3 fixed, double t) {
        const double up = lightTime([&](double s) { return ground(fixed, s); }, receiver(t), t);
        return up + lightTime(station, ground(fixed, t - up), t - up);
    }

    static Header header() {
        Header h;
        h.carrier = 2.38e9;
        h.pulseInterval = 1.6e-3;
        h.beamAlong = 2 * degree;
        h.beamAcross = 10 * degree;
        for (int second = -10; second <= 110; second += 5) {
            const Vec3 rx = moonFixed(receiver(second), second);
            h.states.time.push_back(second);
            h.states.station.push_back(moonFixed(station(second), second));
            h.states.receiver.push_back(rx);
            h.states.boresight.push_back(unit(unit({0.6, 1, 0}) - unit(rx)));
        }
        return h;
    }
};

} // namespace

class LightTime : public QObject {
    Q_OBJECT

private slots:
    // Each path alone differs between the two frames by their relative motion, as simultaneity
    // does. The echo's lag behind the direct signal, which is all that focusing uses, must not.
    static void agreesWithASolutionAboutTheEarth() {
        const Header header = Toy::header();
        const Geometry geometry(header, 0);
        for (const double time : {0.0, 33.3, 97.1}) {
            const auto [sight, delay, arrival] = geometry.echo(time);
            CW_COMPARE_NEAR(geometry.directDelay(time), Toy::direct(time), 1e-6);
            CW_COMPARE_NEAR(arrival - Toy::echo(sight.aim, arrival), time - Toy::direct(time),
                            1e-11);
            std::vector<Vec3> places = geometry.outline(sight.rx, sight.beam);
            places.push_back(sight.aim);
            for (const Vec3 place : places) {
                const double lag = distance(sight.tx, place) + distance(sight.rx, place) -
                                   speedOfLight * geometry.directDelay(arrival);
                // The station's speed, a millionth of light's, stretches paths from the
                // boresight's.
                const double beyond =
                    lag - speedOfLight * (delay.value - geometry.directDelay(arrival));
                CW_COMPARE_NEAR(lag,
                                speedOfLight * (Toy::echo(place, arrival) - Toy::direct(arrival)),
                                1e-4 + 1.6e-6 * std::abs(beyond));
            }
            // Without light time, that lag would be out by a good part of a wavelength.
            const Vec3 station = Toy::moonFixed(Toy::station(arrival), arrival);
            const double instant = distance(station, sight.aim) + distance(sight.rx, sight.aim) -
                                   distance(station, sight.rx);
            QVERIFY(std::abs(instant -
                             speedOfLight * (delay.value - geometry.directDelay(arrival))) > 0.01);

            const double change = (Toy::direct(time + 0.01) - Toy::direct(time - 0.01)) / 0.02;
            CW_COMPARE_NEAR(geometry.direct(time).rate * header.carrier, change * header.carrier,
                            0.5);
            CW_COMPARE_NEAR(geometry.arrival(time - geometry.directDelay(time)), time, 1e-12);
        }
    }

    // The worked examples for 12 April 1992 in Meeus's Astronomical Algorithms.
    static void placesTheEarthInTheMoonsSky() {
        using namespace std::chrono;
        const Vec3 earth = seenFromMoon({}, sys_days(1992y / April / 12), 0);
        const Geodetic below = toGeodetic(lunarSphere, earth);
        CW_COMPARE_NEAR(length(earth), 368'409.7e3, 1e6);
        CW_COMPARE_NEAR(below.longitude / degree, -1.206, 0.3);
        CW_COMPARE_NEAR(below.latitude / degree, 4.194, 0.2);
    }

    static void fliesAsAsked() {
        const Collect collect(
            test::collectScenario({"collect.latitude=-40", "collect.longitude=20",
                                   "orbit.heading=160", "receiver.look=35", "receiver.squint=10",
                                   "receiver.side=left", "orbit.altitude=80km"}),
            test::collectFields());
        const Sight sight = collect.sight(2);
        const Geodetic target{-40 * degree, 20 * degree};
        CW_VERIFY_BELOW(distance(sight.aim, toCartesian(lunarSphere, target)), 0.01);
        CW_COMPARE_NEAR(length(sight.rx) - moonRadius, 80e3, 0.01);
        CW_COMPARE_NEAR(angleBetween(sight.aim - sight.rx, -sight.rx) / degree, 35, 0.01);
        const Vec3 flight = collect.sight(2.5).rx - collect.sight(1.5).rx;
        CW_COMPARE_NEAR(length(flight), std::sqrt(4.9028e12 / (moonRadius + 80e3)), 5);
        CW_COMPARE_NEAR(angleBetween(flight, sight.beam.boresight) / degree, 80, 0.2);
        QVERIFY(dot(cross(sight.rx, flight), sight.beam.boresight) > 0);
        const Vec3 track = collect.sight(2.5).aim - collect.sight(1.5).aim;
        const Compass compass = compassAt(target);
        CW_COMPARE_NEAR(std::atan2(dot(track, compass.east), dot(track, compass.north)) / degree,
                        160, 0.2);
        for (const Vec3 edge : collect.swath(2)) {
            CW_COMPARE_NEAR(
                std::pow(sight.gain(edge) * distance(edge, sight.rx) / referenceRange, 2), 0.5,
                1e-3);
        }
    }

    // The Moon was full on 29 October 2012, so it stood high at the station's midnight.
    static void knowsWhenTheMoonIsUp() {
        const Report night = Collect(test::collectScenario({}), test::collectFields()).report();
        QVERIFY(test::collectFigure(night, "moon_elevation") > 80);
        QVERIFY(night.warnings.empty());
        const Report noon = Collect(test::collectScenario({"collect.start=2012-10-30T16:45:00Z"}),
                                    test::collectFields())
                                .report();
        QCOMPARE(noon.warnings.size(), 1U);
        CW_VERIFY_CONTAINS(QString::fromStdString(noon.warnings[0]), "below the station's horizon");
    }

    static void refusesWhatCannotBeFlown() {
        for (const auto& [assignments, part] :
             std::vector<std::pair<std::vector<std::string>, const char*>>{
                 {{"collect.longitude=180"}, "near side"},
                 {{"collect.start=noon"}, "not a date"},
                 {{"orbit.altitude=500km", "receiver.look=70"}, "limb"},
                 {{"receiver.look=20", "receiver.squint=30"}, "exceeds the look angle"},
                 {{"receiver.sample_rate=1MHz"}, "below the bandwidth"},
                 {{"station.pulse_length=1ms"}, "half of the pulse interval"},
                 {{"scene.surface=uniform", "scene.patch_area=25", "orbit.altitude=300km"},
                  "patches in the beam"}}) {
            const Scenario scenario = test::collectScenario(assignments);
            CW_VERIFY_CONTAINS(test::refusal<FieldError>(
                                   [&] { const Collect collect(scenario, test::collectFields()); }),
                               part);
        }
    }
};

CW_TEST_SUITE(LightTime)
#include "light_time_test.moc"
