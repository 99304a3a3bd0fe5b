#pragma once

#include "core/radar/detection/peaks.hpp"

namespace cw::radar {

/// Leaves out the peaks that are the sidelobes of stronger ones, or their images in other
/// hypotheses. The rest come by stream, and the strongest first.
std::vector<Peak> withoutSidelobes(const Design& design, const BurstDesign& burst,
                                   const Chain& chain, std::vector<Peak> peaks);

} // namespace cw::radar
