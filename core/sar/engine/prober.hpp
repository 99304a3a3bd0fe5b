#pragma once

#include "core/sar/engine/former.hpp"

namespace cw::sar {

/// Forms no image, but fills `values` as sar::probe says. There is at least one point.
std::unique_ptr<Recipe> planProbe(const Collection& collection, const FocusSettings& settings,
                                  std::span<const Vec3> points, std::vector<Complex>& values);

} // namespace cw::sar
