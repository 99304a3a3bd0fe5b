#include "core/base/numbers.hpp"
#include "core/burst/engine/dedisperser.hpp"

#include <algorithm>

namespace cw::burst {
namespace {

/// How far back each row is read.
std::vector<int> histories(const Level& level) {
    std::vector<int> history(level.rows);
    for (const Stage& stage : level.stages) {
        for (const Term& term : stage.terms) {
            history[term.source] = std::max(history[term.source], term.lag);
        }
    }
    return history;
}

} // namespace

Rings layRings(const SearchPlan& plan, int blockTiles) {
    Rings rings;
    const int channels = plan.band.channels();
    for (const Level& level : plan.levels) {
        const int tiles = rings.mostTiles.emplace_back(divideUp(blockTiles, level.decimation));
        const std::vector<int> history = histories(level);
        // A coarser level's channels also hold the samples that do not yet fill a tile.
        const int channelLength =
            roundUp(*std::max_element(history.begin(), history.begin() + channels) + ringMargin,
                    tileSamples) +
            (level.decimation > 1 ? tiles + 1 : tiles) * tileSamples;
        std::vector<Ring>& rows = rings.rows.emplace_back(level.rows);
        for (int row = 0; row < level.rows; ++row) {
            const int own = roundUp(history[row] + ringMargin, cellSamples) + tiles * tileSamples;
            rows[row] = {rings.size, row < channels ? channelLength : own};
            rings.size += rows[row].length;
        }
    }
    return rings;
}

} // namespace cw::burst
