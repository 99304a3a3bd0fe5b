#pragma once

#include "core/run/kind.hpp"

namespace cw::burst {

/// Searches a scenario's data, and writes the context's datasets.
RunResult search(const Scenario& scenario, const RunContext& context);

} // namespace cw::burst
