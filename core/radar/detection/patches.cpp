#include "core/radar/detection/patches.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace cw::radar {
namespace {

/// The median of some powers, which it reorders. Positive floats order as their bits do, so a
/// histogram leaves only one bin to select from: several times faster than selecting from all.
float medianOf(std::span<float> powers) {
    constexpr int bins = 256;
    // Sixteen bins to an octave, around one of the values.
    const auto keyOf = [](float power) { return std::bit_cast<std::uint32_t>(power) >> 19; };
    const int lowest = static_cast<int>(keyOf(powers[powers.size() / 3])) - bins / 2;
    const auto binOf = [&](float power) {
        return std::clamp(static_cast<int>(keyOf(power)) - lowest, 0, bins - 1);
    };
    std::array<std::uint32_t, bins> counts{};
    for (const float power : powers) {
        ++counts[binOf(power)];
    }
    std::size_t rank = powers.size() / 2;
    int bin = 0;
    for (; rank >= counts[bin]; ++bin) {
        rank -= counts[bin];
    }
    std::size_t kept = 0;
    for (const float power : powers) {
        powers[kept] = power;
        kept += binOf(power) == bin ? 1 : 0;
    }
    std::ranges::nth_element(powers.first(kept), powers.subspan(rank).begin(), {},
                             [](float power) { return std::bit_cast<std::uint32_t>(power); });
    return powers[rank];
}

} // namespace

std::vector<float> amplitudesOf(const Chain& chain, std::span<const Cell> cells) {
    std::vector<float> values = chain.powers(cells);
    std::ranges::transform(values, values.begin(), amplitudeOf);
    return values;
}

Patches::Patches(const Chain& chain, std::span<const Cell> centres, int rows, int columns)
    : rows_(rows), columns_(columns) {
    std::vector<Step> steps;
    for (int row = -rows; row <= rows && !centres.empty(); ++row) {
        for (int column = -columns; column <= columns; ++column) {
            steps.push_back({row, column});
        }
    }
    powers_ = chain.powers(centres, steps);
}

std::vector<double> noiseAround(const Chain& chain, std::span<const Cell> cells, int width,
                                int latticeSize) {
    if (cells.empty()) {
        return {};
    }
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
    const std::size_t size = std::size_t{1} * rows * columns;
    std::vector<Step> steps(size);
    for (int k = 0; k < rows * columns; ++k) {
        steps[k] = {k / columns * (plan.dopplers / rows), k % columns * width / columns};
    }
    std::vector<float> powers = chain.powers(corners, steps);
    // The median of a mean of exponential powers, by Wilson and Hilferty.
    const double medianOfUnitNoise = std::pow(1 - 1.0 / (9 * plan.looks), 1.5);
    std::vector<double> medians(corners.size());
    forEachIndex(medians.size(), size, [&](std::size_t lattice) {
        const float median = medianOf(std::span(powers).subspan(lattice * size, size));
        medians[lattice] = std::isfinite(median) ? std::sqrt(median) : 0;
    });
    std::vector<double> noise;
    for (const Cell& cell : cells) {
        const std::ptrdiff_t lattice =
            std::ranges::lower_bound(corners, cornerOf(cell)) - corners.begin();
        noise.push_back(medians[lattice] / medianOfUnitNoise);
    }
    return noise;
}

} // namespace cw::radar
