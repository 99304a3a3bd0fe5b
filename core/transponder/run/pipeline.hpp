#pragma once

#include "core/run/kind.hpp"

namespace cw::transponder {

/// Takes the scenario's samples to their end, and writes the context's datasets as it goes.
RunResult decode(const Scenario& scenario, const RunContext& context);

} // namespace cw::transponder
