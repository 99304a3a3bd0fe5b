#include "core/transponder/messages/plan.hpp"

#include "core/geometry/geodetic.hpp"

namespace cw::transponder {
namespace {

Geodetic geodeticOf(LatLon place) {
    return {place.latitude * degree, place.longitude * degree};
}

Vec3 pointOf(LatLon place) {
    return toCartesian(wgs84, geodeticOf(place));
}

} // namespace

double distanceBetween(LatLon a, LatLon b) {
    return distance(pointOf(a), pointOf(b));
}

Fix fixOf(LatLon place, LatLon centre, double time) {
    const Compass compass = compassAt(geodeticOf(centre));
    const Vec3 offset = pointOf(place) - pointOf(centre);
    return {time, dot(offset, compass.east), dot(offset, compass.north)};
}

LatLon placeOf(const Fix& fix, LatLon centre) {
    const Compass compass = compassAt(geodeticOf(centre));
    const Surface plan{pointOf(centre), compass.east, compass.north, wgs84};
    const Geodetic place = toGeodetic(wgs84, plan.at(fix.east, fix.north));
    return {place.latitude / degree, place.longitude / degree};
}

Fix fixOf(const Sighting& sighting, double altitude) {
    constexpr double earth = 6371e3;
    const double radius = earth + (std::isnan(altitude) ? 0 : altitude);
    const double squared = sighting.range * sighting.range;
    const double up = (radius * radius - earth * earth - squared) / (2 * earth);
    const double along = std::sqrt(std::max(squared - up * up, 0.0)) * earth / radius;
    return {sighting.time, along * std::sin(sighting.azimuth), along * std::cos(sighting.azimuth)};
}

} // namespace cw::transponder
