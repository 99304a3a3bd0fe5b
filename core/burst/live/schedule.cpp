#include "core/burst/live/schedule.hpp"

#include "core/burst/clean/clean_stream.hpp"

namespace cw::burst {
namespace {

/// A search counts its cells in an int. After so many samples, a new one takes over.
constexpr std::int64_t mostSamples = std::int64_t{1} << 36;
/// Each step costs a tile of every level, and cleans a whole sweep again for its clusters. So it
/// takes so many seconds at least, and a good part of the sweep.
constexpr double shortestStep = 2;
constexpr double stepsToASweep = 8;
/// Cleaning tells a burst from a change of level by what follows it, and looks so many of the
/// widest boxcars ahead.
constexpr double widthsAhead = 4;
/// The tiles before a burst that its cut-outs find.
constexpr int tilesBefore = 3;

std::int64_t wholeSamples(double samples) {
    return std::llround(std::ceil(samples));
}

int wholeTiles(double samples) {
    return static_cast<int>(std::ceil(samples / tileSamples));
}

} // namespace

Schedule::Schedule(const Setup& setup, double backlog)
    : plan(planSearch(setup.band(), mostSamples, setup.search)),
      aheadTiles(1 + std::min(wholeTiles(widthsAhead * setup.search.widest), tilesAhead)),
      backlogTiles(wholeTiles(backlog / setup.band().sampleTime)) {
    const Band& band = plan.band;
    double highest = 0;
    for (const Level& level : plan.levels) {
        for (const Trial& trial : level.trials) {
            const double last = (trial.latency + widestBoxcarOf(trial) + 2) * level.decimation;
            margin = std::max(margin, wholeSamples(last - band.sweep(trial.dm)));
            highest = std::max(highest, trial.dm);
        }
    }
    longestSweep = wholeSamples(band.sweep(highest));
    hold = longestSweep + margin + wholeSamples(setup.search.widest);
    tail = longestSweep - std::llround(band.delay(highest, band.channels() / 2)) + margin;
    stepTiles =
        wholeTiles(std::max(shortestStep / band.sampleTime, band.sweep(highest) / stepsToASweep));
    behindTiles = wholeTiles(static_cast<double>(hold)) + stepTiles + tilesBefore;
}

std::int64_t Schedule::delay() const {
    return hold + std::int64_t{stepTiles + aheadTiles - 1} * tileSamples;
}

} // namespace cw::burst
