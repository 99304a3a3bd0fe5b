#pragma once

#include "core/sar/engine/former.hpp"

namespace cw::sar {

/// Throws InputError, with the cause, for a collection or a grid that omega-k cannot focus.
std::unique_ptr<Recipe> planOmegaK(const Collection& collection, const FocusSettings& settings);

} // namespace cw::sar
