#pragma once

#include "core/radar/detection/peaks.hpp"

namespace cw::radar {

/// The summits that would cross their thresholds if the lobes of some targets were not among
/// their training cells. They come in ascending order.
std::vector<Cell> maskedCrossings(const BurstDesign& burst, const Chain& chain,
                                  std::span<const Peak> targets);

/// The summits above the noise's threshold that a ridge at zero velocity may have masked from
/// other rows, in the maps before `endMap`. Only their own rows can judge them. They come in
/// ascending order.
std::vector<Cell> summitsBesideGround(const BurstDesign& burst, const Chain& chain, int firstMap,
                                      int endMap);

} // namespace cw::radar
