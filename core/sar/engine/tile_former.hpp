#pragma once

#include "core/sar/engine/former.hpp"

namespace cw::sar {

/// Exact backprojection by tiles, for pixels on the grid's surface and pulses without beams.
std::unique_ptr<Recipe> planTiled(const Collection& collection, const FocusSettings& settings);

} // namespace cw::sar
