#include "core/transponder/model/flight.hpp"

#include "core/base/numbers.hpp"

#include <algorithm>

namespace cw::transponder {
namespace {

constexpr double lowest = -300;
constexpr double highest = 38'000;
/// A heading has no meaning at a pole.
constexpr double farthestNorth = 89.99 * degree;

/// The ellipsoid's radii of curvature towards north and east.
struct Radii {
    double north;
    double east;
};

Radii radiiAt(double latitude) {
    const double a = wgs84.equatorial;
    const double b = wgs84.polar;
    const double east = a * a / std::hypot(a * std::cos(latitude), b * std::sin(latitude));
    return {std::pow(east / a, 3) * b * b / a, east};
}

} // namespace

Flight::Flight(const Simulation& simulation, const SimulatedAircraft& aircraft)
    : east_(aircraft.speed * std::sin(aircraft.heading)),
      north_(aircraft.speed * std::cos(aircraft.heading)), climb_(aircraft.climb) {
    const Geodetic site{simulation.latitude * degree, simulation.longitude * degree};
    receiver_ = toCartesian(wgs84, site);
    compass_ = compassAt(site);

    // Along the circle that fits the ground in that direction, by Euler's formula.
    const Radii radii = radiiAt(site.latitude);
    const double sine = std::sin(aircraft.bearing);
    const double cosine = std::cos(aircraft.bearing);
    const double radius = 1 / (cosine * cosine / radii.north + sine * sine / radii.east);
    const double arc = aircraft.range / radius;
    const Vec3 outward = sine * compass_.east + cosine * compass_.north;
    start_ = toGeodetic(wgs84, receiver_ + radius * std::sin(arc) * outward +
                                   radius * (std::cos(arc) - 1) * compass_.up);
    start_.height = aircraft.altitude;
}

Whereabouts Flight::at(double time) const {
    Geodetic place;
    place.latitude = std::clamp(start_.latitude + north_ * time / radiiAt(start_.latitude).north,
                                -farthestNorth, farthestNorth);
    const double middle = (start_.latitude + place.latitude) / 2;
    place.longitude = std::remainder(
        start_.longitude + east_ * time / (radiiAt(middle).east * std::cos(middle)), twoPi);
    place.height = std::clamp(start_.height + climb_ * time, lowest, highest);
    const Vec3 sight = toCartesian(wgs84, place) - receiver_;
    return {place.latitude / degree, place.longitude / degree, place.height, length(sight),
            compassAngle(std::atan2(dot(sight, compass_.east), dot(sight, compass_.north)))};
}

double Flight::climbAt(double time) const {
    const double altitude = start_.height + climb_ * time;
    return altitude < lowest || altitude > highest ? 0 : climb_;
}

Whereabouts whereaboutsOf(const Simulation& simulation, int aircraft, double time) {
    return Flight(simulation, simulation.aircraft.at(static_cast<std::size_t>(aircraft))).at(time);
}

} // namespace cw::transponder
