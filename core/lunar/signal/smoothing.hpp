#pragma once

#include <span>
#include <vector>

namespace cw::lunar {

/// One of a series of evenly spaced measurements.
struct Reading {
    double value = 0;
    /// One over its variance; 0 where nothing was measured.
    double weight = 0;
};

/// The farthest that `smooth` looks to either side.
inline constexpr int smoothingReach = 64;

/// Of the weighted least-squares line, per index.
double slopeOf(std::span<const Reading> readings);

/// The best estimate at each index, with its weight. It follows the readings as closely as their
/// noise warrants, and crosses gaps on lines that are fitted widely enough to err by `tolerance`.
std::vector<Reading> smooth(std::span<const Reading> readings, double tolerance);

} // namespace cw::lunar
