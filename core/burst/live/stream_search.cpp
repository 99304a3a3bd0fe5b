#include "core/burst/live/stream_search.hpp"

#include "core/burst/detection/clusters.hpp"

namespace cw::burst {
namespace {

/// In seconds. A shorter silence may be a hiccup of the sender.
constexpr double leastSilence = 2;

SourceInfo endingAt(SourceInfo info, std::int64_t samples) {
    info.samples = samples;
    return info;
}

} // namespace

struct StreamSearch::Leg {
    Leg(const Setup& setup, const Schedule& schedule, const SpectrumHistory& history,
        Backend& backend, std::int64_t tile)
        : firstTile(tile),
          spectra(history, endingAt(setup.info(), tile * tileSamples + schedule.plan.samples), 0),
          cleaned(spectra, setup.clean, backend, tile, tilesOf(spectra.info()), 1,
                  schedule.aheadTiles - 1),
          search(schedule.plan, backend, 1, static_cast<float>(searchShare * setup.threshold())),
          clusterer(setup.band()) {}

    std::int64_t firstTile;
    HistoryView spectra;
    CleanStream cleaned;
    Search search;
    Clusterer clusterer;
    /// The clusters that left the band before this sample have been measured.
    double measured = -HUGE_VAL;
    /// Whether it has stopped waiting for spectra, and only finishes its sweeps.
    bool isEnding = false;
};

StreamSearch::StreamSearch(const Setup& setup, const Schedule& schedule, SpectrumHistory& history,
                           Overview& overview, RunContext context, CandidateSink sink)
    : setup_(&setup), schedule_(&schedule), history_(&history), overview_(&overview),
      context_(std::move(context)), sink_(std::move(sink)),
      refiner_(setup.clean, schedule.plan, setup.threshold()) {
    context_.onProgress = nullptr;
    begin(0);
}

StreamSearch::~StreamSearch() = default;

std::int64_t StreamSearch::needed() const {
    return (tile_ + schedule_->aheadTiles) * tileSamples;
}

std::int64_t StreamSearch::backlog() const {
    return std::int64_t{std::max(history_->extent().unsearched - schedule_->aheadTiles, 0)} *
           tileSamples;
}

bool StreamSearch::advance() {
    throwIfStopped(context_);
    if (!leg_) {
        const SpectrumHistory::Extent extent = history_->await(dataEnd_ + 1);
        if (extent.end <= dataEnd_) {
            return !extent.isClosed;
        }
        begin(history_->tileAfter(dataEnd_));
    }
    if (!leg_->isEnding) {
        const SpectrumHistory::Extent extent = history_->await(needed());
        if (extent.isClosed && extent.end < fewestSamples) {
            return false;
        }
        if (extent.unsearched > schedule_->aheadTiles + schedule_->backlogTiles + 1) {
            end();
            const std::int64_t present =
                history_->extent().end / tileSamples - schedule_->aheadTiles;
            history_->drop(present);
            begin(present);
            return true;
        }
        // A burst whose sweep such a silence breaks has lost more than half of its channels.
        const double patience =
            leastSilence + static_cast<double>(schedule_->tail) * setup_->band().sampleTime;
        if (extent.end < needed() && !extent.isClosed && extent.silence < patience) {
            return true;
        }
        dataEnd_ = std::max(
            dataEnd_, std::min(extent.end, history_->endBefore(tile_ + schedule_->aheadTiles)));
        leg_->isEnding = extent.end < needed();
    }
    step();
    const std::int64_t tiles = tile_ - leg_->firstTile;
    if (tile_ * tileSamples >= dataEnd_ + schedule_->tail) {
        end();
    } else if (tiles * tileSamples == schedule_->plan.samples / 2) {
        end();
        begin(tile_ - schedule_->behindTiles);
    } else if (tiles % schedule_->stepTiles == 0) {
        settle(false);
    }
    history_->pass(tile_, tile_ - schedule_->behindTiles);
    return true;
}

void StreamSearch::begin(std::int64_t tile) {
    tile_ = tile;
    history_->pass(tile_, tile_ - schedule_->behindTiles);
    leg_ = std::make_unique<Leg>(*setup_, *schedule_, *history_, *context_.backend, tile);
}

void StreamSearch::step() {
    const ChannelRows rows = leg_->search.input();
    leg_->cleaned.next(rows);
    if (tile_ * tileSamples < dataEnd_) {
        overview_->moveTo(tile_ * tileSamples);
        overview_->add(rows, 1);
    }
    take(leg_->search.push(1));
    ++tile_;
}

void StreamSearch::take(std::vector<Hit> hits) {
    for (Hit& hit : hits) {
        hit.sample += static_cast<double>(leg_->firstTile * tileSamples);
    }
    leg_->clusterer.add(hits);
    overview_->add(hits);
}

/// A cluster is measured once its own sweep is complete, and then held back until no burst can
/// turn up that would account for it.
void StreamSearch::settle(bool all) {
    take(leg_->search.peek());
    const Band& band = setup_->band();
    const std::int64_t now = tile_ * tileSamples;
    const double complete = all ? HUGE_VAL : static_cast<double>(now - schedule_->margin);
    Clusters clusters = leg_->clusterer.clusters();
    std::erase_if(clusters.strongest, [&](const Candidate& cluster) {
        const double left = cluster.time / band.sampleTime + band.sweep(cluster.dm);
        return left < leg_->measured || left >= complete;
    });
    leg_->measured = complete;

    const std::int64_t oldest = now - std::int64_t{schedule_->behindTiles} * tileSamples;
    const HistoryView spectra(*history_, endingAt(setup_->info(), dataEnd_), oldest);
    refiner_.add(spectra, clusters.strongest, context_);
    Refined found = refiner_.take(all ? HUGE_VAL : static_cast<double>(now - schedule_->hold));
    leavings_.undispersed += found.undispersed;
    leavings_.lostBelow = std::max(leavings_.lostBelow, clusters.lostBelow);
    if (!found.candidates.empty()) {
        std::ranges::sort(found.candidates, isEarlier);
        sink_(found.candidates, spectra);
    }
    // The wings of earlier bursts end before the oldest spectra.
    const auto forgotten = static_cast<double>(oldest - schedule_->longestSweep);
    leg_->clusterer.forget(forgotten);
    refiner_.forget(forgotten);
}

void StreamSearch::end() {
    settle(true);
    leavings_.cleaning.append(leg_->cleaned.record());
    leg_.reset();
}

} // namespace cw::burst
