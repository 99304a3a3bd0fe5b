#pragma once

#include "core/sar/collection.hpp"
#include "core/sar/image_grid.hpp"

namespace cw::sar {

/// A box in an image's own coordinates: along its x and y, and up, from its surface's origin.
struct Cuboid {
    Vec3 center;
    Vec3 half;

    CW_HOST_DEVICE static Cuboid between(Vec3 low, Vec3 high) {
        return {0.5 * (low + high), 0.5 * (high - low)};
    }

    [[nodiscard]] Cuboid united(const Cuboid& other) const {
        return between(lowest(center - half, other.center - other.half),
                       highest(center + half, other.center + other.half));
    }

    /// The most that `gradient . (point - center)` reaches.
    [[nodiscard]] CW_HOST_DEVICE double reach(Vec3 gradient) const {
        return dot(magnitudes(gradient), half);
    }

    CW_HOST_DEVICE static Vec3 magnitudes(Vec3 a) {
        return {std::abs(a.x), std::abs(a.y), std::abs(a.z)};
    }
    static Vec3 lowest(Vec3 a, Vec3 b) {
        return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
    }
    static Vec3 highest(Vec3 a, Vec3 b) { return -lowest(-a, -b); }
};

/// A direction of the cube's frame in an image's own coordinates.
CW_HOST_DEVICE inline Vec3 turnedTo(const Surface& surface, Vec3 direction) {
    return {dot(direction, surface.xAxis), dot(direction, surface.yAxis),
            dot(direction, surface.up())};
}

inline Vec3 movedTo(const Surface& surface, Vec3 position) {
    return turnedTo(surface, position - surface.origin);
}

inline Beam turnedTo(const Surface& surface, const Beam& beam) {
    return {turnedTo(surface, beam.boresight), turnedTo(surface, beam.along),
            turnedTo(surface, beam.across)};
}

CW_HOST_DEVICE inline double heightAt(const Surface& surface, double x, double y) {
    return surface.body.polar == 0 ? 0 : dot(surface.at(x, y) - surface.origin, surface.up());
}

/// Of the pixels from (left, bottom) to (right, top), both included. Its height is NaN past the
/// horizon.
CW_HOST_DEVICE inline Cuboid extentOf(const ImageGrid& grid, std::size_t left, std::size_t bottom,
                                      std::size_t right, std::size_t top) {
    Vec3 low{grid.x.at(left), grid.y.at(bottom), 0};
    Vec3 high{grid.x.at(right), grid.y.at(top), 0};
    // The surface is a dome: lowest at a corner, and highest where it comes nearest its origin.
    high.z = heightAt(grid.surface, std::max(low.x, std::min(0.0, high.x)),
                      std::max(low.y, std::min(0.0, high.y)));
    low.z = high.z;
    for (int corner = 0; corner < 4; ++corner) {
        const double height =
            heightAt(grid.surface, corner < 2 ? low.x : high.x, corner % 2 == 0 ? low.y : high.y);
        low.z = std::isnan(height) ? height : std::min(low.z, height);
    }
    return Cuboid::between(low, high);
}

/// False only if the beam gives the whole extent a weight of zero.
CW_HOST_DEVICE inline bool mayLight(const Beam& beam, Vec3 receiver, const Cuboid& extent) {
    const Vec3 sight = extent.center - receiver;
    double aside = 0;
    for (const Vec3& axis : {beam.along, beam.across}) {
        const double least = std::max(0.0, std::abs(dot(axis, sight)) - extent.reach(axis));
        aside += least * least;
    }
    const Vec3 farthest = Cuboid::magnitudes(sight) + extent.half;
    return aside < dot(farthest, farthest) &&
           dot(beam.boresight, sight) + extent.reach(beam.boresight) > 0;
}

} // namespace cw::sar
