#include "core/geometry/orbit.hpp"

#include "core/base/numbers.hpp"

#include <algorithm>

namespace cw {
namespace {

constexpr Vec3 pole{0, 0, 1};

/// Kepler's equation by Newton's method, from Danby's starting value.
double eccentricAnomaly(double mean, double eccentricity) {
    if (eccentricity == 0) {
        return mean;
    }
    double anomaly = mean + std::copysign(0.85 * eccentricity, std::sin(mean));
    for (int round = 0; round < 50; ++round) {
        const double step = (anomaly - eccentricity * std::sin(anomaly) - mean) /
                            (1 - eccentricity * std::cos(anomaly));
        anomaly -= step;
        if (std::abs(step) < 1e-9) {
            break;
        }
    }
    return anomaly;
}

Vec3 inertialVelocity(const Motion& motion) {
    return motion.velocity + earthRotationRate * cross(pole, motion.position);
}

std::optional<Geodetic> footprint(OrbitElements elements, double meanAnomaly, const View& view) {
    elements.meanAnomaly = meanAnomaly;
    const Motion motion = Orbit(elements)(0);
    const std::optional<Vec3> sight = lineOfSight(motion, view);
    const auto ground = sight ? intersect(wgs84, motion.position, *sight) : std::nullopt;
    return ground ? std::optional(toGeodetic(wgs84, *ground)) : std::nullopt;
}

} // namespace

Orbit::Orbit(const OrbitElements& elements)
    : semiMajorAxis_(elements.semiMajorAxis), eccentricity_(elements.eccentricity),
      meanAnomaly_(elements.meanAnomaly) {
    const Vec3 node = rotate({1, 0, 0}, pole, elements.ascendingNode);
    const Vec3 normal = rotate(pole, node, elements.inclination);
    toPerigee_ = rotate(node, normal, elements.argumentOfPerigee);
    pastPerigee_ = cross(normal, toPerigee_);
}

Motion Orbit::operator()(double time) const {
    const double a = semiMajorAxis_;
    const double b = a * std::sqrt(1 - eccentricity_ * eccentricity_);
    const double meanMotion = std::sqrt(earthGravity / (a * a * a));
    const double anomaly = eccentricAnomaly(meanAnomaly_ + meanMotion * time, eccentricity_);
    const double cosine = std::cos(anomaly);
    const double sine = std::sin(anomaly);
    const Vec3 position = a * (cosine - eccentricity_) * toPerigee_ + b * sine * pastPerigee_;
    const Vec3 velocity = meanMotion / (1 - eccentricity_ * cosine) *
                          (b * cosine * pastPerigee_ - a * sine * toPerigee_);
    return earthFixed(position, velocity, earthRotationRate * time);
}

Motion earthFixed(Vec3 position, Vec3 velocity, double angle) {
    const Vec3 fixed = rotate(position, pole, -angle);
    return {fixed, rotate(velocity, pole, -angle) - earthRotationRate * cross(pole, fixed),
            unit(fixed)};
}

double meanMotionOf(const Motion& motion) {
    const Vec3 velocity = inertialVelocity(motion);
    const double inverseAxis = 2 / length(motion.position) - dot(velocity, velocity) / earthGravity;
    return std::sqrt(earthGravity * std::pow(std::max(inverseAxis, 1e-9), 3));
}

Path neighbourOf(Path reference, const RelativeOrbit& relative) {
    if (relative.along == 0 && relative.radial == 0 && relative.across == 0) {
        return reference;
    }
    const double rate = meanMotionOf(reference(0));
    return [centre = std::move(reference), relative, rate](double time) {
        const Motion motion = centre(time);
        const double sine = std::sin(relative.phase + rate * time);
        const double cosine = std::cos(relative.phase + rate * time);
        const double radius = length(motion.position);
        const Vec3 left = unit(cross(motion.position, inertialVelocity(motion)));
        const double lead = (relative.along + 2 * relative.radial * sine) / radius;
        const Vec3 up = rotate(motion.up, left, lead);
        const Vec3 position =
            (radius - relative.radial * cosine) * up - relative.across * sine * left;
        const Vec3 drift = rate * (relative.radial * (cosine * cross(left, up) + sine * up) -
                                   relative.across * cosine * left);
        return earthFixed(position, rotate(inertialVelocity(motion), left, lead) + drift, 0);
    };
}

// The relative eccentricity and inclination vectors are added as vectors, so that circular and
// equatorial orbits need no special case.
Orbit Orbit::neighbour(const RelativeOrbit& relative) const {
    const Vec3 normal = cross(toPerigee_, pastPerigee_);
    // Where the reference is when the neighbour is lowest and crosses the plane to the right.
    const double crossing = meanAnomaly_ - relative.phase;
    const double radial = relative.radial / semiMajorAxis_;
    const double ex = eccentricity_ + radial * std::cos(crossing);
    const double ey = radial * std::sin(crossing);
    const double perigeeShift = std::atan2(ey, ex);

    const Vec3 hinge = rotate(toPerigee_, normal, crossing);
    const auto moved = [&](Vec3 vector) {
        return rotate(rotate(vector, normal, perigeeShift), hinge,
                      -relative.across / semiMajorAxis_);
    };
    Orbit other = *this;
    other.eccentricity_ = std::hypot(ex, ey);
    other.meanAnomaly_ += relative.along / semiMajorAxis_ - perigeeShift;
    other.toPerigee_ = moved(toPerigee_);
    other.pastPerigee_ = moved(pastPerigee_);
    return other;
}

// The footprint's latitude depends on the anomaly alone, and the node then sets its longitude.
std::variant<Orbit, LatitudeSpan> placeOrbit(OrbitElements elements, Geodetic target,
                                             const View& view, Pass pass) {
    constexpr int steps = 720;
    constexpr double step = twoPi / steps;
    const auto isBefore = [&](const std::optional<Geodetic>& place) {
        return place && (place->latitude < target.latitude) == (pass == Pass::ascending);
    };
    elements.ascendingNode = 0;
    const auto placed = [&](double anomaly, double longitude) {
        OrbitElements chosen = elements;
        chosen.meanAnomaly = anomaly;
        chosen.ascendingNode = target.longitude - longitude;
        return Orbit(chosen);
    };
    LatitudeSpan reach{pi, -pi};
    std::optional<Orbit> grazing;
    double miss = 0.01 * degree;
    bool wasBefore = false;
    for (int i = 0; i <= steps; ++i) {
        double anomaly = i * step;
        const std::optional<Geodetic> place = footprint(elements, anomaly, view);
        if (place && wasBefore && !isBefore(place)) {
            double longitude = place->longitude;
            for (int halving = 1; halving < 45; ++halving) {
                const double earlier = anomaly - std::ldexp(step, -halving);
                const std::optional<Geodetic> there = footprint(elements, earlier, view);
                if (there && !isBefore(there)) {
                    anomaly = earlier;
                    longitude = there->longitude;
                }
            }
            return placed(anomaly, longitude);
        }
        wasBefore = isBefore(place);
        if (place) {
            reach = {std::min(reach.lowest, place->latitude),
                     std::max(reach.highest, place->latitude)};
        }
        if (place && std::abs(place->latitude - target.latitude) < miss) {
            miss = std::abs(place->latitude - target.latitude);
            grazing = placed(anomaly, place->longitude);
        }
    }
    if (grazing) {
        return *grazing;
    }
    return reach;
}

RelativeOrbit Formation::member(std::size_t index) const {
    const auto count = static_cast<double>(members);
    const double lead = (count - 1) / 2 - static_cast<double>(index);
    const double onWheel = phase + twoPi * static_cast<double>(index) / count;
    switch (shape) {
    case FormationShape::pendulum:
        return {.along = lead * spacing, .across = lead * amplitude, .phase = phase};
    case FormationShape::cartwheel:
        return {.radial = amplitude, .phase = onWheel};
    case FormationShape::helix:
        return {.radial = amplitude, .across = amplitude, .phase = onWheel};
    case FormationShape::pearls:
        break;
    }
    return {.along = lead * spacing};
}

} // namespace cw
