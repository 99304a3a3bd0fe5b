#include "core/burst/engine/search.hpp"

#include "core/burst/engine/dedisperser.hpp"
#include "core/burst/kernels.hpp"

#include <algorithm>

namespace cw::burst {
namespace {

constexpr std::int64_t tile = tileSamples;

/// How far a level has come, in its own samples.
struct Progress {
    /// Its channels are filled up to here, and its rows summed and searched up to `done`.
    std::int64_t filled = 0;
    std::int64_t done = 0;
    /// Zeros follow the data, until the last sweep is out.
    std::int64_t dataEnd = 0;
    std::int64_t end = 0;
    /// A peek has given the hits up to here.
    std::int64_t told = 0;
};

} // namespace

Demand searchDemand(const SearchPlan& plan) {
    constexpr double trialBytes = tileCells * sizeof(Peak);
    Demand demand{.fixedBytes = static_cast<double>(layRings(plan, 0).size) * sizeof(Half),
                  .secondsPerItem = tileSamples * secondsPerSample(plan)};
    for (const Level& level : plan.levels) {
        const double tileBytes = 1.0 * level.rows * tileSamples * sizeof(Half) +
                                 static_cast<double>(level.trials.size()) * trialBytes;
        // A coarser level's share of a block is rounded up to a whole tile.
        demand.bytesPerItem += tileBytes / level.decimation;
        demand.fixedBytes += tileBytes - tileBytes / level.decimation;
        for (const Stage& stage : level.stages) {
            demand.fixedBytes += 2.0 * sizeof(Term) * static_cast<double>(stage.terms.size());
        }
    }
    return demand;
}

class Search::Stream {
public:
    Stream(const SearchPlan& plan, Backend& backend, int blockTiles, float threshold)
        : plan_(&plan), threshold_(threshold), rings_(layRings(plan, blockTiles)),
          memory_(backend.allocate<Half>(rings_.size)) {
        rings_.memory = memory_.data();
        kernels_ = backend.burstKernels().dedisperser(plan, rings_);
        std::int64_t inputEnd = roundUp(plan.samples, tile);
        for (const Level& level : plan.levels) {
            Progress& progress = progress_.emplace_back();
            progress.dataEnd = inputEnd / level.decimation;
            progress.end = roundUp(progress.dataEnd, tile);
            inputEnd = progress.end * level.decimation;
            for (const Trial& trial : level.trials) {
                progress.end = std::max(progress.end,
                                        roundUp(std::int64_t{trial.endCell} * cellSamples, tile));
            }
        }
    }

    [[nodiscard]] ChannelRows input() const {
        const int pitch = rings_.rows[0][0].length;
        return {rings_.memory, pitch, static_cast<int>(progress_[0].filled % pitch)};
    }

    [[nodiscard]] bool isDrained() const {
        return std::ranges::all_of(progress_, [](const Progress& at) { return at.done == at.end; });
    }

    std::vector<Hit> advance(int inputTiles) {
        progress_[0].filled += inputTiles * tile;
        for (int level = 0; level < std::ssize(progress_); ++level) {
            advanceLevel(level);
        }
        return takeHits(INT64_MAX);
    }

    /// No lag is negative, so zeros in the rest of a tile change no sum before them.
    std::vector<Hit> peek() {
        bool finerIsOpen = false;
        for (int level = 1; level < std::ssize(progress_); ++level) {
            const Progress& at = progress_[level];
            std::int64_t filled = at.filled;
            if (finerIsOpen) {
                const int count = tileSamples / ratioOf(level);
                kernels_->decimate({level, filled, count});
                filled += count;
            }
            finerIsOpen = filled > at.done;
            if (finerIsOpen && filled < at.done + tile) {
                kernels_->clear({level, filled, static_cast<int>(at.done + tile - filled)});
            }
            if (finerIsOpen) {
                search({level, at.done, tileSamples});
            }
        }
        const std::int64_t input = progress_[0].filled;
        std::vector<Hit> hits = takeHits(input);
        for (int level = 1; level < std::ssize(progress_); ++level) {
            progress_[level].told =
                input / plan_->levels[level].decimation / cellSamples * cellSamples;
        }
        return hits;
    }

private:
    [[nodiscard]] int ratioOf(int level) const {
        return plan_->levels[level].decimation / plan_->levels[level - 1].decimation;
    }

    void search(const Stretch& stretch) {
        if (!plan_->levels[stretch.level].trials.empty()) {
            kernels_->sum(stretch);
            kernels_->detect(stretch, threshold_);
        }
    }

    /// Those whose boxcars end within so many samples of the input.
    std::vector<Hit> takeHits(std::int64_t input) {
        std::vector<Hit> hits;
        for (const Peak& peak : kernels_->takePeaks()) {
            const Level& level = plan_->levels[peak.level];
            if (peak.end < progress_[peak.level].told || peak.end >= input / level.decimation) {
                continue;
            }
            const Trial& trial = level.trials[peak.trial];
            const int width = boxcarWidth(peak.boxcar);
            const double centre = static_cast<double>(peak.end) - (width - 1) / 2.0 - trial.latency;
            hits.push_back({peak.snr, trial.dm, (centre + 0.5) * level.decimation - 0.5,
                            width * level.decimation, peak.level, peak.trial});
        }
        return hits;
    }

    void advanceLevel(int level) {
        Progress& at = progress_[level];
        const std::int64_t reach = std::min(at.done + rings_.mostTiles[level] * tile, at.end);
        if (at.filled >= at.dataEnd && at.filled < reach) {
            kernels_->clear({level, at.filled, static_cast<int>(reach - at.filled)});
            at.filled = reach;
        }
        const std::int64_t first = at.done;
        at.done = at.filled / tile * tile;
        if (at.done > first) {
            search({level, first, static_cast<int>(at.done - first)});
        }
        const std::int64_t passed = std::min(at.done, roundUp(at.dataEnd, tile)) - first;
        if (level + 1 < std::ssize(progress_) && passed > 0) {
            const int ratio = ratioOf(level + 1);
            kernels_->decimate({level + 1, first / ratio, static_cast<int>(passed / ratio)});
            progress_[level + 1].filled += passed / ratio;
        }
    }

    const SearchPlan* plan_;
    float threshold_;
    Rings rings_;
    Buffer<Half> memory_;
    std::unique_ptr<Dedisperser> kernels_;
    std::vector<Progress> progress_;
};

Search::Search(const SearchPlan& plan, Backend& backend, int blockTiles, float threshold)
    : stream_(std::make_unique<Stream>(plan, backend, blockTiles, threshold)) {}

Search::~Search() = default;

ChannelRows Search::input() const {
    return stream_->input();
}

std::vector<Hit> Search::push(int tiles) {
    return stream_->advance(tiles);
}

std::vector<Hit> Search::peek() {
    return stream_->peek();
}

bool Search::isDrained() const {
    return stream_->isDrained();
}

std::vector<Hit> Search::drain() {
    return stream_->advance(0);
}

} // namespace cw::burst
