#pragma once

#include "core/radar/engine/chain.hpp"

#include <tbb/parallel_for.h>

namespace cw::radar {

/// The cell so many rows and columns from another. Its range may lie beyond the map.
inline Cell moved(const ChainPlan& plan, Cell cell, int rows, int columns) {
    return MapGrid(plan).moved(cell, {rows, columns});
}

/// Calls `task` for each index, on several threads if so many tasks of about `cells` cells each
/// are worth waking them.
template <class Task>
void forEachIndex(std::size_t count, std::size_t cells, const Task& task) {
    const tbb::blocked_range<std::size_t> all(0, count, 32768 / cells + 1);
    tbb::parallel_for(all, [&](const tbb::blocked_range<std::size_t>& some) {
        for (std::size_t i = some.begin(); i < some.end(); ++i) {
            task(i);
        }
    });
}

/// -1 for a cell that is beyond the map or has overflowed.
inline float amplitudeOf(float power) {
    return power >= 0 && std::isfinite(power) ? std::sqrt(power) : -1;
}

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
        return amplitudeOf(power(patch, row, column));
    }
    /// Quicker, for a cell within the rectangle.
    [[nodiscard]] float power(std::size_t patch, int row, int column) const {
        return powers_[(patch * (2 * rows_ + 1) + (row + rows_)) * (2 * columns_ + 1) +
                       (column + columns_)];
    }

private:
    int rows_;
    int columns_;
    std::vector<float> powers_;
};

/// The amplitude of the noise around each of some cells, from the median of a lattice of up to
/// `latticeSize` cells across the rows and the nearest `width` columns. Targets and ridges of
/// clutter hardly move it.
std::vector<double> noiseAround(const Chain& chain, std::span<const Cell> cells, int width,
                                int latticeSize);

} // namespace cw::radar
