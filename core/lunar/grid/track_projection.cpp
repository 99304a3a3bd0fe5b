#include "core/lunar/grid/track_projection.hpp"

#include <fmt/format.h>

namespace cw::lunar {

TrackProjection::TrackProjection(Vec3 middle, Vec3 direction)
    : center(unit(middle)), along(unit(perpendicular(direction, center))),
      pole(cross(center, along)) {}

Vec3 TrackProjection::upAt(double x, double y) const {
    const Vec3 onEquator = std::cos(x / radius) * center + std::sin(x / radius) * along;
    return (1 / std::cosh(y / radius)) * onEquator + std::tanh(y / radius) * pole;
}

maps::Point TrackProjection::toMap(Vec3 position) const {
    const Vec3 up = unit(position);
    return {radius * std::atan2(dot(up, along), dot(up, center)),
            radius * std::atanh(dot(up, pole))};
}

std::string TrackProjection::definition() const {
    const Geodetic place = sphericalOf(center);
    const Compass compass = compassAt(place);
    // PROJ takes the centre line's northward azimuth, and gamma turns that onto +x or -x.
    const double sign = dot(along, compass.north) < 0 ? -1 : 1;
    const double azimuth =
        std::atan2(sign * dot(along, compass.east), sign * dot(along, compass.north));
    return fmt::format("+proj=omerc +lat_0={:.12f} +lonc={:.12f} +alpha={:.12f} +gamma={} +k=1 "
                       "+x_0=0 +y_0=0 +R={} +units=m +no_defs",
                       place.latitude / degree, place.longitude / degree, azimuth / degree,
                       90 * sign, radius);
}

} // namespace cw::lunar
