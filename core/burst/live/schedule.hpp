#pragma once

#include "core/burst/run/setup.hpp"

namespace cw::burst {

/// When a search of a stream knows what, and how much of the stream it keeps for that. Lengths are
/// in samples, unless their names say tiles.
struct Schedule {
    /// `backlog` is in seconds, and 0 for a source that waits. Throws InputError.
    Schedule(const Setup& setup, double backlog);

    /// The most that a candidate is reported after it passed channel 0, if the search keeps up.
    [[nodiscard]] std::int64_t delay() const;
    [[nodiscard]] int keptTiles() const { return behindTiles + aheadTiles + backlogTiles + 2; }

    /// For as many samples as a search can count.
    SearchPlan plan;
    std::int64_t longestSweep = 0;
    /// All the hits of a burst have come this long after it left the band.
    std::int64_t margin = 0;
    /// This long after a burst passed channel 0, all are known whose wing it might be.
    std::int64_t hold = 0;
    /// The zeros that it takes to finish the sweeps that the data have half of.
    std::int64_t tail = 0;
    /// Hits become candidates after every so many.
    int stepTiles = 0;
    /// Cleaning reads those from the tile that is searched on, and refinement those before.
    int aheadTiles = 0;
    int behindTiles = 0;
    int backlogTiles = 0;
};

} // namespace cw::burst
