#pragma once

#include "core/radar/engine/chain.hpp"

#include <functional>

namespace cw::radar {

/// What a cell's training cells say about it. All are powers.
struct Background {
    /// The cell's own.
    double power = 0;
    double threshold = 0;
    /// The plan's statistic, scaled so that on noise its mean is that of the cell.
    double mean = 0;
};

/// One for each cell, from the maps that the chain holds. It asks the device once, and for no cell
/// twice. The chain's thresholds come from `calibrate`.
std::vector<Background> backgroundsOf(const Chain& chain, std::span<const Cell> cells);

/// The same from maps that are held elsewhere.
using PowerReader = std::function<std::vector<float>(std::span<const Cell>)>;
std::vector<Background> backgroundsOf(const ChainPlan& plan, std::span<const Cell> cells,
                                      const PowerReader& read);

} // namespace cw::radar
