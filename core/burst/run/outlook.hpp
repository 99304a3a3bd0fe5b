#pragma once

// What a search will be like, before it runs.

#include "core/burst/run/setup.hpp"
#include "core/run/blocks.hpp"

namespace cw::burst {

/// How many of them the pass through all the data takes at once. Throws InputError.
int blockTiles(const Setup& setup, const RunContext& context);

std::vector<Figure> dataFigures(const Setup& setup);
/// A warning.
std::string tooShortToSearch(const SourceInfo& source);
/// Figures, warnings and cost. Throws InputError.
Report outlookOf(const Setup& setup);

} // namespace cw::burst
