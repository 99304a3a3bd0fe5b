#pragma once

// Factorized backprojection. Seen from a small region, the echoes change slowly from pulse to pulse
// and cover few bins. So the image is divided, level by level, and each region's looks are merged
// into as few as its size needs. docs/sar/focusing.md has the method and its error.

#include "core/sar/engine/facet_map.hpp"
#include "core/sar/engine/track.hpp"

namespace cw::sar {

struct RegionLevel {
    RegionShape shape;
    /// Those of one parent lie together.
    std::vector<Region> regions;
    std::vector<Cuboid> extents;
    RowLayout layout{};
    /// Of making their rows, on one nominal core.
    double seconds = 0;
};

struct FactorPlan {
    /// From the largest regions to the smallest. Without any, measured looks are draped as they
    /// are.
    std::vector<RegionLevel> levels;
    /// In the order of their pairs and pulses. Their measured tracks are left empty.
    std::vector<TrackPass> passes;
    /// How far measured rows must reach past the image, in metres of path.
    double margin = 0;
    /// On one nominal core, if every look lights all of the image.
    double seconds = 0;
    /// The part of that which each further span of pulses takes again.
    double secondsPerSpan = 0;
};

/// A layout without bins.
RowLayout rowLayoutOf(const Collection& collection);

/// How far from a path, in metres, the bins lie that give its value.
inline double tapReach(const RowLayout& layout) {
    return (0.5 * rowTaps + 1) / layout.binsPerMetre;
}

/// The plan that merges nothing.
FactorPlan planDraping(const Collection& collection, const FocusSettings& settings,
                       const FacetMap& facets);

/// The quickest plan that merges within the settings' tolerance, if one takes less than `seconds`.
std::optional<FactorPlan> planFactors(const Collection& collection, const FocusSettings& settings,
                                      const FacetMap& facets, double seconds);

} // namespace cw::sar
