#include "core/lunar/model/flight.hpp"

#include "core/geometry/path.hpp"
#include "core/io/csv_cells.hpp"
#include "core/lunar/model/moon.hpp"
#include "core/sar/terrain/elevation.hpp"

#include <fmt/format.h>

namespace cw::lunar {
namespace {

enum class LookSide { away, right, left };

Geodetic stationOf(const Scenario& scenario, const CollectFields& f) {
    return {scenario.quantity(f.station.latitude) * degree,
            scenario.quantity(f.station.longitude) * degree, scenario.quantity(f.station.height)};
}

Instant startOf(const Scenario& scenario, const Field& field) {
    const std::optional<Instant> start = csv::parseTimeStamp(scenario.word(field));
    if (!start) {
        scenario.reject(field, "is not a date and time; write it as \"2012-10-30T04:45:00Z\"");
    }
    return *start;
}

/// A circular orbit and an antenna that turns with it, in the Moon's axes of the collect's middle.
struct Overflight {
    Vec3 position;
    Vec3 boresight;
    Vec3 pole;
};

/// Solves the view for one orbit, and turns that until its boresight runs through the target.
Overflight flyOver(const Scenario& scenario, const CollectFields& f, Geodetic target, Vec3 earth) {
    const Compass compass = compassAt(target);
    const Vec3 forward =
        rotate(compass.north, compass.up, -scenario.quantity(f.orbit.heading) * degree);
    const Vec3 left = cross(compass.up, forward);
    const auto side = chosen<LookSide>(scenario, f.receiver.side);
    const bool right = side == LookSide::away ? dot(earth, left) > 0 : side == LookSide::right;

    const Motion model{
        {moonRadius + scenario.quantity(f.orbit.altitude), 0, 0}, {0, 1, 0}, {1, 0, 0}};
    const std::optional<Vec3> sight = lineOfSight(
        model, {scenario.quantity(f.receiver.look) * degree,
                scenario.quantity(f.receiver.squint) * degree, right ? Side::right : Side::left});
    if (!sight) {
        scenario.reject(f.receiver.squint, "exceeds the look angle; make it smaller");
    }
    const double radius = moonRadius + target.height;
    if (radius + 1e3 > model.position.x) {
        scenario.reject(f.orbit.altitude, "is not above the terrain; raise it");
    }
    const std::optional<Vec3> aim = intersect({radius, radius}, model.position, *sight);
    if (!aim) {
        scenario.reject(f.receiver.look,
                        fmt::format("points past the Moon's limb; keep it below {:.1f}°",
                                    std::asin(radius / model.position.x) / degree));
    }
    const Vec3 pole{0, 0, 1};
    const Vec3 up = unit(*aim);
    const Vec3 ahead = unit(cross(pole, up));
    const auto turned = [&](Vec3 v) {
        return dot(v, up) * compass.up + dot(v, ahead) * forward + dot(v, cross(up, ahead)) * left;
    };
    return {turned(model.position), turned(*sight), turned(pole)};
}

StateTable tabulate(const Overflight& flight, Vec3 station, Instant start, double duration) {
    // Whole seconds, from before the first pulse leaves.
    constexpr int spare = 5;
    const double meanMotion = std::sqrt(moonGravity / std::pow(length(flight.position), 3));
    StateTable states;
    for (int second = -spare; second < duration + spare; ++second) {
        const double sinceMiddle = second - duration / 2;
        const auto carried = [&](Vec3 v) {
            return inLaterAxes(rotate(v, flight.pole, meanMotion * sinceMiddle), sinceMiddle);
        };
        states.time.push_back(second);
        states.station.push_back(seenFromMoon(station, start, second));
        states.receiver.push_back(carried(flight.position));
        states.boresight.push_back(carried(flight.boresight));
    }
    return states;
}

void describeSignal(const Scenario& scenario, const CollectFields& f, Header& header) {
    header.carrier = scenario.quantity(f.station.carrier);
    header.bandwidth = scenario.quantity(f.station.bandwidth);
    header.pulseLength = scenario.quantity(f.station.pulseLength);
    header.pulseInterval = scenario.quantity(f.station.pulseInterval);
    header.sweep = chosen<Sweep>(scenario, f.station.sweep);
    header.sampleRate = scenario.isAuto(f.receiver.sampleRate)
                            ? 1.25 * header.bandwidth
                            : scenario.quantity(f.receiver.sampleRate);
    header.samples = std::llround(scenario.quantity(f.collect.duration) * header.sampleRate);
    header.beamAlong = scenario.quantity(f.receiver.beamAlong) * degree;
    header.beamAcross = scenario.quantity(f.receiver.beamAcross) * degree;
    if (const std::optional<WaveformFault> fault = findFault(header)) {
        const std::array fields{&f.receiver.sampleRate, &f.station.pulseLength,
                                &f.station.pulseInterval, &f.collect.duration};
        scenario.reject(*fields.at(static_cast<std::size_t>(fault->place)), fault->problem);
    }
}

} // namespace

Header planFlight(const Scenario& scenario, const CollectFields& f,
                  const sar::Elevation* elevation) {
    Header header;
    describeSignal(scenario, f, header);
    const Instant start = startOf(scenario, f.collect.start);
    header.start = start;
    Geodetic target{scenario.quantity(f.collect.latitude) * degree,
                    scenario.quantity(f.collect.longitude) * degree};
    target.height = elevation != nullptr ? elevation->height(target.latitude, target.longitude) : 0;
    const Vec3 station = toCartesian(wgs84, stationOf(scenario, f));
    const Vec3 earth = seenFromMoon(station, start, header.duration() / 2);
    if (dot(earth - toCartesian(lunarSphere, target), compassAt(target).up) <= 0) {
        scenario.reject(f.collect.longitude, "with this latitude, is out of the station's sight; "
                                             "choose a place on the Moon's near side");
    }
    header.states =
        tabulate(flyOver(scenario, f, target, earth), station, start, header.duration());
    return header;
}

double moonElevation(const Scenario& scenario, const CollectFields& f, const Header& header) {
    const Geodetic place = stationOf(scenario, f);
    const Vec3 station = toCartesian(wgs84, place);
    const auto seen = [&](Vec3 point) {
        return seenFromMoon(point, header.start.value_or(Instant()), header.duration() / 2);
    };
    const Vec3 up = seen(station + compassAt(place).up) - seen(station);
    return pi / 2 - angleBetween(up, -seen(station));
}

} // namespace cw::lunar
