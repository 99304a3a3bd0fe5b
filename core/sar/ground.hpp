#pragma once

#include "core/base/axis.hpp"
#include "core/base/vec3.hpp"

#include <span>

namespace cw::sar {

/// Where an image's pixels lie when that takes terrain or a map. Many threads may use one at once.
class Ground {
public:
    virtual ~Ground() = default;

    /// Finite positions in the cube's frame, in rows of ascending y. Focusing asks for every pixel
    /// once, in squares of some tens of pixels a side.
    virtual void place(const Axis& x, const Axis& y, std::span<Vec3> positions) const = 0;

    [[nodiscard]] Vec3 at(double x, double y) const {
        Vec3 position;
        place({x, 1, 1}, {y, 1, 1}, {&position, 1});
        return position;
    }
};

} // namespace cw::sar
