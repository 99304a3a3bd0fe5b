#pragma once

#include "core/run/kind.hpp"

namespace cw::wavefront {

/// Takes a scenario's frames until they end, and writes the context's datasets.
RunResult watch(const Scenario& scenario, const RunContext& context);

} // namespace cw::wavefront
