#include "core/geometry/path.hpp"

#include <stdexcept>

namespace cw {
namespace {

Motion startOfFlight(Geodetic target, const Flight& flight, const View& view) {
    const Compass compass = compassAt(target);
    Motion motion{.position = {},
                  .velocity = flight.speed * rotate(compass.north, compass.up, -flight.heading),
                  .up = compass.up};
    const std::optional<Vec3> sight = lineOfSight(motion, view);
    if (!sight) {
        throw std::invalid_argument("the squint exceeds the look angle");
    }
    motion.position = toCartesian(wgs84, target) - (flight.height / std::cos(view.look)) * *sight;
    return motion;
}

} // namespace

TrackFrame::TrackFrame(const Motion& motion)
    : along_(unit(motion.velocity)), across_(unit(cross(along_, motion.up))),
      up_(cross(across_, along_)) {}

std::optional<Vec3> lineOfSight(const Motion& motion, const View& view) {
    const Vec3 course = unit(motion.velocity);
    const Vec3 level = unit(perpendicular(course, motion.up));
    const double down = std::cos(view.look);
    const double forward =
        (std::sin(view.squint) + down * dot(course, motion.up)) / dot(course, level);
    const double sideways = 1 - down * down - forward * forward;
    if (sideways < 0) {
        return std::nullopt;
    }
    const double right = (view.side == Side::right ? 1 : -1) * std::sqrt(sideways);
    return forward * level + right * cross(level, motion.up) - down * motion.up;
}

View viewOf(const Motion& motion, Vec3 target) {
    const Vec3 sight = target - motion.position;
    return {angleBetween(sight, -motion.up), std::asin(dot(unit(sight), unit(motion.velocity))),
            dot(sight, cross(motion.velocity, motion.up)) >= 0 ? Side::right : Side::left};
}

Path straightPath(Geodetic target, const Flight& flight, const View& view) {
    return [start = startOfFlight(target, flight, view)](double time) {
        return Motion{start.position + time * start.velocity, start.velocity, start.up};
    };
}

Path circularPath(Geodetic target, const Flight& flight, double look, Side side) {
    const Motion start = startOfFlight(target, flight, {look, 0, side});
    const Vec3 center = toCartesian(wgs84, target);
    const double turnRate =
        (side == Side::right ? -1 : 1) * flight.speed / (flight.height * std::tan(look));
    return [=](double time) {
        const double angle = turnRate * time;
        return Motion{center + rotate(start.position - center, start.up, angle),
                      rotate(start.velocity, start.up, angle), start.up};
    };
}

} // namespace cw
