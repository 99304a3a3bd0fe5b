#pragma once

#include "core/scenario/scenario.hpp"

namespace cw::ui {

/// Whether the window offers a section. Beyond its condition, it may need certain input files.
bool isOffered(const Section& section, const Scenario& scenario);

} // namespace cw::ui
