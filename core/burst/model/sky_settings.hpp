#pragma once

#include "core/burst/model/sky.hpp"
#include "core/burst/source.hpp"
#include "core/scenario/scenario.hpp"

namespace cw::burst {

/// A scenario's bursts and pulsars, with times counted from `startTime`.
Sky skyOf(const Scenario& scenario, double startTime = 0);

/// Refuses what cannot be put into these data, and returns warnings about the rest.
std::vector<std::string> checkSky(const Scenario& scenario, const Sky& sky, const SourceInfo& data);

} // namespace cw::burst
