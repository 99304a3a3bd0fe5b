#pragma once

#include "core/geometry/surface.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace cw::sar {

/// A rectangle in the image's coordinates, in metres.
struct Bounds {
    double left = 0;
    double right = 0;
    double bottom = 0;
    double top = 0;

    /// Of at least one place, by its x and y.
    static Bounds around(std::span<const Vec3> places) {
        Bounds box{places[0].x, places[0].x, places[0].y, places[0].y};
        for (const Vec3 place : places) {
            box = box.united({place.x, place.x, place.y, place.y});
        }
        return box;
    }

    [[nodiscard]] Vec3 middle() const { return {(left + right) / 2, (bottom + top) / 2, 0}; }

    [[nodiscard]] std::array<Vec3, 4> corners(const Surface& surface) const {
        return {surface.at(left, bottom), surface.at(right, bottom), surface.at(left, top),
                surface.at(right, top)};
    }

    [[nodiscard]] Bounds united(const Bounds& other) const {
        return {std::min(left, other.left), std::max(right, other.right),
                std::min(bottom, other.bottom), std::max(top, other.top)};
    }

    [[nodiscard]] bool overlaps(const Bounds& other) const {
        return left < other.right && other.left < right && bottom < other.top && other.bottom < top;
    }

    [[nodiscard]] bool contains(const Bounds& other) const { return united(other) == *this; }

    bool operator==(const Bounds&) const = default;
};

} // namespace cw::sar
