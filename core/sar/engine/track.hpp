#pragma once

#include "core/sar/engine/merge_filter.hpp"
#include "core/sar/focus_settings.hpp"

namespace cw::sar {

/// Looks of one pair along a smooth path, in an image's own coordinates.
struct LookTrack {
    /// How far both stations have moved, which stands in for time.
    std::vector<double> travel;
    std::vector<Look> looks;
    /// For each look, or empty.
    std::vector<Beam> beams;

    /// For each axis, the most that a metre along it adds to a path anywhere in `image`.
    [[nodiscard]] Vec3 slopes(const Cuboid& image, std::size_t stride = 1) const;
    /// For each axis, about the most that this slope changes in a metre of travel.
    [[nodiscard]] Vec3 turning(const Cuboid& image) const;
};

/// Fewer, evenly spaced looks that stand for those of another track.
struct MergedTrack : LookTrack {
    /// For each look of the other track: its weights, and the merged look that takes the first.
    std::vector<MergeWeights> weights;
    std::vector<int> firstTaps;
};

/// Consecutive pulses of one pair, without a jump.
struct TrackPass {
    std::size_t pair = 0;
    PulseBlock pulses;
    LookTrack measured;
    std::vector<MergedTrack> levels{};
};

/// Those of the pairs that are focused, in order.
std::vector<std::size_t> focusedPairs(const Collection& collection, const FocusSettings& settings);
/// Its firstPath is left at zero.
Look lookOf(const Collection& collection, std::size_t pair, std::size_t pulse);
Look movedTo(const Surface& surface, Look look);

std::vector<TrackPass> passesOf(const Collection& collection, const FocusSettings& settings);

/// What merged looks must serve.
struct Audience {
    std::span<const Cuboid> regions;
    /// The largest of their half sides.
    Vec3 half;
    Cuboid image;
    /// Turns in a metre of path, from the lowest frequency to the highest.
    double fewestTurns = 0;
    double mostTurns = 0;
};

/// Nothing if no spacing keeps the relative error, as measured on a sample of the looks and points,
/// within `error`.
std::optional<MergedTrack> mergeTrack(const LookTrack& track, const Audience& audience,
                                      const MergeFilter& filter, double error);

} // namespace cw::sar
