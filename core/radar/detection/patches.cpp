#include "core/radar/detection/patches.hpp"

#include <algorithm>

namespace cw::radar {

Cell moved(const ChainPlan& plan, Cell cell, int rows, int columns) {
    cell.doppler = (cell.doppler + rows) & (plan.dopplers - 1);
    cell.range += columns;
    if ((cell.range < 0 || cell.range >= plan.ranges) && rangeWraps(plan)) {
        cell.range = wrap(cell.range, plan.ranges);
    }
    return cell;
}

std::vector<float> amplitudesOf(const Chain& chain, std::span<const Cell> cells) {
    if (cells.empty()) {
        return {};
    }
    const int ranges = chain.plan().ranges;
    std::vector<Cell> within(cells.begin(), cells.end());
    for (Cell& cell : within) {
        cell.range = std::clamp(cell.range, 0, ranges - 1);
    }
    std::vector<float> values = chain.powers(within);
    for (std::size_t i = 0; i < values.size(); ++i) {
        const bool counts = cells[i].range == within[i].range && std::isfinite(values[i]);
        values[i] = counts ? std::sqrt(values[i]) : -1;
    }
    return values;
}

Patches::Patches(const Chain& chain, std::span<const Cell> centres, int rows, int columns)
    : rows_(rows), columns_(columns) {
    std::vector<Cell> cells;
    cells.reserve(centres.size() * (2 * rows + 1) * (2 * columns + 1));
    for (const Cell& centre : centres) {
        for (int row = -rows; row <= rows; ++row) {
            for (int column = -columns; column <= columns; ++column) {
                cells.push_back(moved(chain.plan(), centre, row, column));
            }
        }
    }
    amplitudes_ = amplitudesOf(chain, cells);
}

std::vector<double> noiseAround(const Chain& chain, std::span<const Cell> cells, int width,
                                int latticeSize) {
    const ChainPlan& plan = chain.plan();
    width = std::min(width, plan.ranges);
    // Cells share the lattices, which begin at every half width.
    const int pitch = divideUp(width, 2);
    const auto cornerOf = [&](const Cell& cell) {
        const int first = (cell.range - pitch / 2) / pitch * pitch;
        return Cell{cell.map, 0, std::clamp(first, 0, plan.ranges - width)};
    };
    std::vector<Cell> corners(cells.size());
    std::ranges::transform(cells, corners.begin(), cornerOf);
    std::ranges::sort(corners);
    corners.erase(std::ranges::unique(corners).begin(), corners.end());

    const int rows = std::min(plan.dopplers, latticeSize > 1024 ? 64 : 16);
    const int columns = std::min(width, latticeSize / rows);
    std::vector<Cell> lattices;
    for (const Cell& corner : corners) {
        for (int k = 0; k < rows * columns; ++k) {
            lattices.push_back({corner.map, k / columns * (plan.dopplers / rows),
                                corner.range + k % columns * width / columns});
        }
    }
    std::vector<float> amplitudes = amplitudesOf(chain, lattices);
    // The median of a mean of exponential powers, by Wilson and Hilferty.
    const double medianOfUnitNoise = std::pow(1 - 1.0 / (9 * plan.looks), 1.5);
    const std::ptrdiff_t size = std::ptrdiff_t{1} * rows * columns;
    for (auto first = amplitudes.begin(); first != amplitudes.end(); first += size) {
        std::nth_element(first, first + size / 2, first + size);
    }
    std::vector<double> noise;
    for (const Cell& cell : cells) {
        const std::ptrdiff_t lattice =
            std::ranges::lower_bound(corners, cornerOf(cell)) - corners.begin();
        noise.push_back(std::max(amplitudes[lattice * size + size / 2], 0.0F) / medianOfUnitNoise);
    }
    return noise;
}

} // namespace cw::radar
