#pragma once

#include "core/base/backend.hpp"
#include "core/burst/engine/search_plan.hpp"
#include "core/run/blocks.hpp"

namespace cw::burst {

/// A boxcar that reached the threshold: the best in 64 samples of one trial at one resolution. A
/// burst gives many.
struct Hit {
    float snr = 0;
    double dm = 0;
    /// When the boxcar's centre passes channel 0, in samples of the input. It may be before 0.
    double sample = 0;
    /// In samples of the input, without the sweep within a channel.
    int width = 0;
    /// Indices into the plan.
    int level = 0;
    int trial = 0;
};

/// A search's needs on its back end. An item is a tile of the input.
Demand searchDemand(const SearchPlan& plan);

/// The samples of a level that pass before its trials no longer depend on a sample.
std::int64_t memoryOf(const Level& level);

/// From the input's tile `first` to before `end`.
struct TileRange {
    std::int64_t first = 0;
    std::int64_t end = INT64_MAX;
};

/// Dedisperses and searches a stream of cleaned samples. The hits do not depend on the size of its
/// blocks, but for their order.
class Search {
public:
    /// The plan and the back end outlive it. Searches of ranges that follow each other give the
    /// hits of the whole between them, each once.
    Search(const SearchPlan& plan, Backend& backend, int blockTiles, float threshold,
           TileRange range = {});
    ~Search();

    /// It takes the tiles from its range's first to before this one, which overlaps the next range.
    [[nodiscard]] std::int64_t inputEnd() const;

    /// Where the next block is to be written.
    [[nodiscard]] ChannelRows input() const;
    /// Takes that block: at most `blockTiles` whole tiles, with zeros past the plan's last sample.
    /// `meanwhile` is called while the back end works.
    std::vector<Hit> push(int tiles, const std::function<void()>& meanwhile = {});

    /// A plan may be split (split_plan.hpp). Once drained, a search of the fine half gives its
    /// range of the last level, as [channel][sample]. One of the coarse half takes those in their
    /// order.
    std::vector<Half> takePassed();
    std::vector<Hit> pushPassed(std::span<Half> channels);

    /// A coarse level takes many blocks to fill a tile. This gives the hits of what the levels hold
    /// so far, at the cost of a tile of each. Those in a level's last cell may come again.
    std::vector<Hit> peek();

    /// After the last block, sweeps that run past the end are still to be finished. Each call of
    /// drain() does a block's worth of that.
    [[nodiscard]] bool isDrained() const;
    std::vector<Hit> drain();

private:
    class Stream;
    std::unique_ptr<Stream> stream_;
};

} // namespace cw::burst
