#pragma once

#include "core/radar/run/setup.hpp"
#include "core/run/kind.hpp"

namespace cw::radar {

/// Streams every frame through the chain in blocks, and into the context's files. Throws Cancelled,
/// or InputError if the memory cannot hold a burst.
RunResult process(const Scenario& scenario, const std::shared_ptr<const Setup>& setup,
                  const RunContext& context);

} // namespace cw::radar
