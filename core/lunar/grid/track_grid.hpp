#pragma once

#include "core/lunar/grid/track_ground.hpp"
#include "core/lunar/model/collect.hpp"

namespace cw::lunar {

/// Pixels along one axis, and the coarser cells that they are averaged into.
struct LookedAxis {
    Axis pixels;
    /// Pixels in a cell. The last cell may have fewer.
    std::size_t looks = 1;

    [[nodiscard]] Axis cells() const { return merged(pixels, looks); }

    static Axis merged(const Axis& axis, std::size_t count) {
        const auto size = static_cast<double>(count);
        return {axis.start + 0.5 * (size - 1) * axis.step, size * axis.step,
                divideUp(axis.count, count)};
    }
};

/// Consecutive columns of pixels, from the start of a cell.
struct Columns {
    std::size_t first = 0;
    std::size_t count = 0;

    [[nodiscard]] std::size_t end() const { return first + count; }
    [[nodiscard]] bool holds(std::size_t column) const { return column >= first && column < end(); }
};

/// What a collect is focused onto.
struct TrackGrid {
    /// Throws FieldError.
    TrackGrid(const Scenario& scenario, const Collect& collect);

    [[nodiscard]] const TrackProjection& projection() const { return ground->projection(); }
    [[nodiscard]] Axis axisOf(Columns columns) const {
        return {x.pixels.at(columns.first), x.pixels.step, columns.count};
    }
    [[nodiscard]] PixelRect pixelsOf(Columns columns) const {
        return {columns.first, 0, columns.count, y.pixels.count};
    }
    [[nodiscard]] PixelRect cellsOf(Columns columns) const {
        return {columns.first / x.looks, 0, divideUp(columns.count, x.looks), y.cells().count};
    }

    std::shared_ptr<const TrackGround> ground;
    LookedAxis x;
    LookedAxis y;
};

} // namespace cw::lunar
