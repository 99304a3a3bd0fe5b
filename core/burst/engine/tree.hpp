#pragma once

#include "core/burst/engine/search_plan.hpp"

namespace cw::burst {

/// Channels are smoothed over 1, 2, 4 and so on samples.
inline constexpr int smoothings = 10;
/// The most terms of a row in a tree.
inline constexpr int widestBranching = 20;

/// A series that is asked of a tree.
struct Wanted {
    double dm = 0;
    /// The squared width, in the level's samples, that a burst has at least in every channel.
    double blur = 0;
};

/// A series as it was built.
struct Series {
    int row = 0;
    /// As Trial::latency.
    double latency = 0;
    /// How many of its channels have each smoothing.
    std::array<float, smoothings> smoothed{};
};

struct TreeSettings {
    /// The channels to sum, ascending.
    std::span<const int> channels;
    /// The share of S/N that may be lost to sub-bands shared between neighbouring series.
    double loss = 0;
    bool bruteForce = false;
    bool integrate = true;
};

struct Tree {
    std::vector<Series> series;
    /// The weight of each channel in a series.
    double gain = 1;
};

/// Gives a level the rows and stages that make the wanted series, which ascend in DM.
Tree growTree(const Band& band, const TreeSettings& settings, std::span<const Wanted> wanted,
              Level& level);

} // namespace cw::burst
