#pragma once

#include "core/base/axis.hpp"
#include "core/geometry/surface.hpp"

namespace cw::sar {

/// Pixel (i, j) lies at surface.at(x.at(i), y.at(j)).
struct ImageGrid {
    Surface surface;
    Axis x;
    Axis y;

    [[nodiscard]] std::size_t pixels() const { return x.count * y.count; }
};

} // namespace cw::sar
