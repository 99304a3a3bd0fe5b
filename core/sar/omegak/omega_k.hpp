#pragma once

#include "core/sar/engine/former.hpp"

namespace cw::sar {

/// Throws InputError, with the cause, for a collection or a grid that omega-k cannot focus.
std::unique_ptr<Recipe> planOmegaK(const Collection& collection, const FocusSettings& settings);

/// The images of a line scan or a planar scan on many planes, for little more than the cost of one.
/// Image i is that of the settings' grid raised by heights.at(i) metres, so depths are negative.
/// Uses the context's back end, memory, stop token and `onProgress`. Throws as planOmegaK does, or
/// Cancelled.
std::vector<std::shared_ptr<const Raster>> focusSlices(CubeReader& cube,
                                                       const FocusSettings& settings,
                                                       const Axis& heights, const RasterInfo& info,
                                                       const RunContext& context);

} // namespace cw::sar
