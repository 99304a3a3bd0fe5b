#pragma once

#include "core/sar/engine/former.hpp"

namespace cw::sar {

/// Plans the method that the settings name, or the quickest within their tolerance. The choice
/// follows a model, so it is the same on every back end. Factorizing gives way to exact
/// backprojection where no merging meets the tolerance. `sourceSeconds` is what one nominal core
/// takes to supply a pulse. Throws InputError or Cancelled.
std::unique_ptr<Recipe> planImage(const Collection& collection, const FocusSettings& settings,
                                  const RunContext& context, double sourceSeconds = 0);

} // namespace cw::sar
