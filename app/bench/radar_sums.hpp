#pragma once

// The radar chain as plain sums in double, for benchmarks and tests.

#include "app/bench/direct_sums.hpp"
#include "core/radar/engine/chain_plan.hpp"

namespace cw::bench {

/// One cell of a profile, before the canceller, from one pulse's samples. Zero beyond the ends.
Exact directProfile(const radar::ChainPlan& plan, int filter, const Complex* samples, int range);

/// The powers of `count` columns of one map, as [doppler][range - first]. `samples` begins with the
/// first of the map's looks.
std::vector<double> directMap(const radar::ChainPlan& plan, const Complex* samples, int hypothesis,
                              int first, int count);

} // namespace cw::bench
