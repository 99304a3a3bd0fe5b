#pragma once

#include "core/radar/engine/chain.hpp"

namespace cw::radar {

/// Whether a map's last column is next to its first, as the beats of complex samples are.
inline bool rangeWraps(const ChainPlan& plan) {
    return plan.range.beatSize == plan.ranges && !plan.usesBank();
}

/// The cell so many rows and columns from another. Its range may lie beyond the map.
Cell moved(const ChainPlan& plan, Cell cell, int rows, int columns);

/// The amplitudes of some cells, in one exchange with the device. Those beyond the map are -1.
std::vector<float> amplitudesOf(const Chain& chain, std::span<const Cell> cells);

/// The amplitudes in a rectangle around each of some cells.
class Patches {
public:
    /// The rectangles reach this many rows and columns to each side.
    Patches(const Chain& chain, std::span<const Cell> centres, int rows, int columns);

    [[nodiscard]] int rows() const { return rows_; }
    [[nodiscard]] int columns() const { return columns_; }
    /// -1 beyond the map or the rectangle.
    [[nodiscard]] double at(std::size_t patch, int row, int column) const {
        if (std::abs(row) > rows_ || std::abs(column) > columns_) {
            return -1;
        }
        return amplitudes_[(patch * (2 * rows_ + 1) + (row + rows_)) * (2 * columns_ + 1) +
                           (column + columns_)];
    }

private:
    int rows_;
    int columns_;
    std::vector<float> amplitudes_;
};

/// The amplitude of the noise around each of some cells, from the median of a lattice of up to
/// `latticeSize` cells across the rows and the nearest `width` columns. Targets and ridges of
/// clutter hardly move it.
std::vector<double> noiseAround(const Chain& chain, std::span<const Cell> cells, int width,
                                int latticeSize);

} // namespace cw::radar
