#include "core/geometry/beam.hpp"

#include "core/base/numbers.hpp"

#include <algorithm>

namespace cw {
namespace {

/// Its sinc is the root of a half.
constexpr double halfPower = 0.443;

Vec3 horizonTowards(Vec3 from, Vec3 direction) {
    const Vec3 up = unit(from);
    const double radius = length(from);
    const double ground = radius - toGeodetic(wgs84, from).height;
    const Vec3 edge =
        rotate(up, unit(cross(up, direction)), std::acos(std::min(1.0, ground / radius)));
    return intersect(wgs84, 2 * wgs84.equatorial * edge, -edge).value_or(from);
}

} // namespace

double beamwidthOf(double side) {
    return 2 * std::asin(std::min(halfPower / side, 0.999));
}

double sideOf(double beamwidth) {
    return halfPower / std::sin(beamwidth / 2);
}

std::vector<Vec3> footprintOf(const Beam& beam, std::size_t points) {
    const auto halfWidth = [](double side) { return std::sin(beamwidthOf(side) / 2); };
    const Vec3 heightwise = cross(beam.boresight, beam.lengthwise);
    std::vector<Vec3> outline;
    for (std::size_t i = 0; i < points; ++i) {
        const double angle = twoPi * static_cast<double>(i) / static_cast<double>(points);
        const Vec3 aside = halfWidth(beam.length) * std::cos(angle) * beam.lengthwise +
                           halfWidth(beam.height) * std::sin(angle) * heightwise;
        const Vec3 ray = aside + std::sqrt(1 - dot(aside, aside)) * beam.boresight;
        const std::optional<Vec3> ground = intersect(wgs84, beam.origin, ray);
        outline.push_back(ground ? *ground : horizonTowards(beam.origin, ray));
    }
    return outline;
}

} // namespace cw
