#pragma once

#include "core/scenario/scenario.hpp"

namespace cw::burst {

/// Whether the window is to show a section of a burst scenario. A section's own condition can name
/// only one field, and these depend on both the stream and the files.
bool isOffered(const Section& section, const Scenario& scenario);

} // namespace cw::burst
