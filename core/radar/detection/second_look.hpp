#pragma once

#include "core/radar/detection/peaks.hpp"

namespace cw::radar {

/// The summits that would cross their thresholds if the lobes of some targets were not among
/// their training cells. They come in ascending order.
std::vector<Cell> maskedCrossings(const BurstDesign& burst, const Chain& chain,
                                  std::span<const Peak> targets);

} // namespace cw::radar
