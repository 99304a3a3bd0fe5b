#pragma once

#include "core/sar/engine/factor_plan.hpp"
#include "core/sar/engine/former.hpp"

namespace cw::sar {

/// Backprojection from rows, factorized if the plan has levels. `sourceSeconds` is what one nominal
/// core takes to supply a pulse.
std::unique_ptr<Recipe> planRows(const Collection& collection, const FocusSettings& settings,
                                 FacetMap facets, FactorPlan plan, double sourceSeconds);

} // namespace cw::sar
