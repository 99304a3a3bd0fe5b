#pragma once

#include "core/run/kind.hpp"

namespace cw::image {

/// Shows one image or interferes two, and writes the context's files.
RunResult inspect(const Scenario& scenario, const RunContext& context);

} // namespace cw::image
