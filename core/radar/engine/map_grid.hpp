#pragma once

#include "core/radar/engine/chain_plan.hpp"

namespace cw::radar {

/// From one cell to another of its map.
struct Step {
    int rows = 0;
    int columns = 0;
};

/// How the cells of a plan's maps lie, for the host and for a device.
class MapGrid {
public:
    explicit MapGrid(const ChainPlan& plan)
        : dopplers_(plan.dopplers), ranges_(plan.ranges), stride_(plan.stride()),
          rangeWraps_(plan.range.beatSize == plan.ranges && !plan.usesBank()) {}

    /// Doppler wraps round, and so do the beats of complex samples. Other ranges may leave the map.
    [[nodiscard]] constexpr Cell moved(Cell cell, Step step) const {
        cell.doppler += step.rows;
        if (cell.doppler < 0 || cell.doppler >= dopplers_) {
            cell.doppler = wrap(cell.doppler, dopplers_);
        }
        cell.range += step.columns;
        if (!holds(cell) && rangeWraps_) {
            cell.range = wrap(cell.range, ranges_);
        }
        return cell;
    }

    /// -1 if either cell is beyond the map.
    [[nodiscard]] constexpr float powerAt(const float* maps, Cell from, Step step) const {
        const Cell cell = moved(from, step);
        const std::size_t row = static_cast<std::size_t>(cell.map) * dopplers_ + cell.doppler;
        return holds(from) && holds(cell) ? maps[row * stride_ + cell.range] : -1;
    }

private:
    [[nodiscard]] constexpr bool holds(Cell cell) const {
        return cell.range >= 0 && cell.range < ranges_;
    }

    int dopplers_;
    int ranges_;
    int stride_;
    bool rangeWraps_;
};

} // namespace cw::radar
