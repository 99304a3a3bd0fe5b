#pragma once

#include "core/burst/engine/search_plan.hpp"

#include <map>

namespace cw::burst {

struct Rung {
    double dm = 0;
    /// To its neighbour.
    double step = 0;
    /// Narrower bursts are left to a finer level.
    int narrowest = 1;
};

/// Ascending trials for each decimation, as its power of two. Some decimations may have none.
using DmLadder = std::map<int, std::vector<Rung>>;

/// The squared width that the narrowest burst of a rung has in a level's samples, without smear.
/// Sampling it and rounding its delays each add a sample.
inline double blurOf(int narrowest) {
    return narrowest * narrowest + 2.0;
}

/// Trials at the coarsest resolution that the smear within channels allows. Bursts too wide for
/// their boxcars get trials of their own, at every fourth octave. `loss` is the share of S/N for
/// the steps, and as much again for decimation.
DmLadder climbDms(const Band& band, std::span<const int> channels, const SearchSettings& settings,
                  double loss);

} // namespace cw::burst
