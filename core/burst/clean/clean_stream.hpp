#pragma once

#include "core/base/backend.hpp"
#include "core/burst/channel_rows.hpp"
#include "core/burst/clean/settings.hpp"
#include "core/burst/source.hpp"
#include "core/run/blocks.hpp"

namespace cw::burst {

/// The last of them may be short.
std::int64_t tilesOf(const SourceInfo& source);
/// The most that are worth reading at once.
std::size_t tilesPerRead(const SourceInfo& source);
/// How many a stream looks at beyond the block that it writes.
inline constexpr int tilesAhead = 8;

/// A stream's needs, on the host and on its back end. An item is a tile.
Demand cleaningDemand(const SourceInfo& source, const CleanSettings& settings);

/// What cleaning has done so far.
struct CleanRecord {
    /// For each channel of the band: its level and noise in the source's units, and the share of
    /// its samples that were masked.
    std::vector<float> level;
    std::vector<float> noise;
    std::vector<float> masked;
    /// The share of all samples that were filled, as outliers or for being no number.
    double clipped = 0;
    /// Those that were written and not lost.
    double spectra = 0;

    /// Takes in the record of a later stretch.
    void append(const CleanRecord& later);
};

/// Reads a stretch of a source and cleans it, block by block. Another thread reads the next block
/// meanwhile. The values do not depend on the size of the blocks. They depend a little on where the
/// stream begins, since it learns each channel's level as it goes, but only for a shift
/// (relay.hpp).
class CleanStream {
public:
    /// From the tile `firstTile` of the source to before `endTile`. The source and the back end
    /// outlive it. For a source that still grows, `lead` gives from 1 to tilesAhead in place of
    /// those, and no tile is then read before it is needed.
    CleanStream(const Source& source, const CleanSettings& settings, Backend& backend,
                std::int64_t firstTile, std::int64_t endTile, int blockTiles,
                std::optional<int> lead = {});
    ~CleanStream();

    /// Writes the next block and returns its tiles: `blockTiles`, fewer at the end, and then 0.
    /// Samples past the source's last are 0.
    int next(const ChannelRows& rows);
    /// The two steps that next() takes first, unless they have been taken. The first waits for the
    /// back end, and ends the block at `endTile` if that comes sooner. The second needs only the
    /// host, so the back end can do other work meanwhile.
    void measureNext(std::int64_t endTile = INT64_MAX);
    void decideNext();
    /// Between blocks: goes on to a tile, and only learns from those before it.
    void skipTo(std::int64_t tile, const std::stop_token& stop);

    [[nodiscard]] CleanRecord record() const;

private:
    class State;
    std::unique_ptr<State> state_;
};

} // namespace cw::burst
