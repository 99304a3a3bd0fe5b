#pragma once

#include "core/base/numbers.hpp"
#include "core/burst/engine/search_plan.hpp"

namespace cw::burst {

/// Sample t of a row lies at `start + t % length`. Both are multiples of cellSamples.
struct Ring {
    std::size_t start = 0;
    int length = 0;

    [[nodiscard]] CW_HOST_DEVICE int placeOf(std::int64_t sample) const {
        return static_cast<int>(wrap<std::int64_t>(sample, length));
    }
};

/// A ring keeps this much more of the past than any term needs, for boxcars and aligned loads.
inline constexpr int ringMargin = 64;

/// Where a search keeps its rows.
struct Rings {
    Half* memory = nullptr;
    std::size_t size = 0;
    /// [level][row]. A level's channels are equally long, in whole tiles, and follow each other.
    std::vector<std::vector<Ring>> rows{};
    /// The most tiles of each level that are worked on at once.
    std::vector<int> mostTiles{};
};

/// Without their memory.
Rings layRings(const SearchPlan& plan, int blockTiles);

/// Some samples of a level.
struct Stretch {
    int level = 0;
    std::int64_t first = 0;
    int count = 0;
};

/// It begins with all rings at 0.
class Dedisperser {
public:
    virtual ~Dedisperser() = default;

    /// Fills a level's channels from those of the level before, in whole cells.
    virtual void decimate(const Stretch& stretch) = 0;
    /// Sets a level's channels to 0, in whole cells.
    virtual void clear(const Stretch& stretch) = 0;
    /// Copies `count` samples of each channel between any two memories, without wrapping. It
    /// returns when the copy is complete.
    virtual void copy(const ChannelRows& from, const ChannelRows& to, int count) = 0;
    /// Runs a level's stages on whole tiles.
    virtual void sum(const Stretch& stretch) = 0;
    /// Searches those tiles of its trials, as boxcars.hpp says.
    virtual void detect(const Stretch& stretch, float threshold) = 0;
    /// What was found since the last call, in any order. Between calls, each level is searched at
    /// most once.
    virtual std::vector<Peak> takePeaks() = 0;
};

} // namespace cw::burst
