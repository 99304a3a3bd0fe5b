#pragma once

#include "core/sar/engine/former.hpp"

namespace cw::sar {

/// The whole image in a few coarse pixels, from one block alone, within about a block's time.
/// `samples` is device memory.
std::shared_ptr<const Raster> previewOf(const Collection& collection, FocusSettings settings,
                                        RasterInfo info, PulseBlock block, const Complex* samples,
                                        const RunContext& context);

} // namespace cw::sar
