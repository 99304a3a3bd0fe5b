#pragma once

#include "core/geometry/surface.hpp"

#include <algorithm>
#include <array>

namespace cw::sar {

/// A rectangle in the image's coordinates, in metres.
struct Bounds {
    double left = 0;
    double right = 0;
    double bottom = 0;
    double top = 0;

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
