#include "core/sar/cphd/view_angles.hpp"

#include "core/base/numbers.hpp"
#include "core/geometry/geodetic.hpp"

#include <algorithm>

namespace cw::sar::nga {
namespace {

double bearingOf(Vec3 direction, const Compass& compass) {
    const double angle = std::atan2(dot(direction, compass.east), dot(direction, compass.north));
    return std::fmod(angle / degree + 360, 360);
}

/// `sight` leads from the ground to the radar, and changes at the rate `turning`.
SlantAngles anglesOf(Vec3 sight, Vec3 turning, const Compass& compass) {
    SlantAngles angles{90 - angleBetween(sight, compass.up) / degree, bearingOf(sight, compass)};
    const Vec3 sideways = cross(compass.up, sight);
    if (const double sense = dot(turning, sideways); sense != 0) {
        const Vec3 normal = std::copysign(1.0, sense) * unit(cross(sight, turning));
        angles.twist = -std::asin(std::clamp(dot(normal, unit(sideways)), -1.0, 1.0)) / degree;
        angles.slope = angleBetween(normal, compass.up) / degree;
        angles.layover = bearingOf(-normal, compass);
    }
    return angles;
}

/// The rate of the unit vector along `sight`.
Vec3 turningOf(Vec3 sight, Vec3 velocity) {
    return (1 / length(sight)) * perpendicular(velocity, unit(sight));
}

} // namespace

PlatformView viewFrom(Vec3 position, Vec3 velocity, Vec3 point) {
    const Vec3 sight = position - point;
    PlatformView view{.slantRange = length(sight),
                      .groundRange = length(point) * angleBetween(position, point),
                      .angles = anglesOf(sight, velocity, compassAt(toGeodetic(wgs84, point)))};
    if (velocity != Vec3{}) {
        view.looksLeft = dot(cross(position, velocity), sight) < 0;
        view.dopplerCone = angleBetween(velocity, -sight) / degree;
    }
    return view;
}

BistaticView viewFrom(Vec3 txPosition, Vec3 txVelocity, Vec3 rxPosition, Vec3 rxVelocity,
                      Vec3 point) {
    const Compass compass = compassAt(toGeodetic(wgs84, point));
    const Vec3 toTx = txPosition - point;
    const Vec3 toRx = rxPosition - point;
    const Vec3 bisector = 0.5 * (unit(toTx) + unit(toRx));
    const Vec3 turning = 0.5 * (turningOf(toTx, txVelocity) + turningOf(toRx, rxVelocity));
    const double angle = angleBetween(toTx, toRx);
    BistaticView view{.bistaticAngle = angle / degree,
                      .angles = anglesOf(bisector, turning, compass)};
    if (angle > 0) {
        view.bistaticAngleRate = -4 * dot(bisector, turning) / std::sin(angle) / degree;
    }
    if (const Vec3 sideways = cross(compass.up, bisector); sideways != Vec3{}) {
        view.azimuthRate = -dot(turning, sideways) / dot(sideways, sideways) / degree;
    }
    return view;
}

} // namespace cw::sar::nga
