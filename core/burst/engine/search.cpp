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
    /// The tiles whose hits belong to this search's range.
    std::int64_t ownFirst = 0;
    std::int64_t ownEnd = INT64_MAX;
};

/// The first tile of a level whose hits depend on nothing before a tile of the input, in samples.
std::int64_t firstOwned(const Level& level, std::int64_t inputTile) {
    const auto first = divideUp<std::int64_t>(inputTile * tile, level.decimation);
    return inputTile == 0 ? 0 : roundUp(first + memoryOf(level), tile);
}

} // namespace

std::int64_t memoryOf(const Level& level) {
    std::vector<std::int64_t> depths(level.rows);
    for (const Stage& stage : level.stages) {
        for (std::size_t index = 0; index < stage.rows.size(); ++index) {
            std::int64_t& depth = depths[stage.rows[index]];
            for (const Term& term : stage.termsOf(index)) {
                depth = std::max(depth, depths[term.source] + term.lag);
            }
        }
    }
    // Boxcars reach back into the cell before.
    return level.trials.empty() ? 0 : std::ranges::max(depths) + cellSamples;
}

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
    Stream(const SearchPlan& plan, Backend& backend, int blockTiles, float threshold,
           TileRange range)
        : plan_(&plan), threshold_(threshold), rings_(layRings(plan, blockTiles)),
          memory_(backend.allocate<Half>(rings_.size)) {
        rings_.memory = memory_.data();
        kernels_ = backend.burstKernels().dedisperser(plan, rings_);
        std::int64_t inputEnd = roundUp(plan.samples, tile * plan.levels.front().decimation);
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
        narrowTo(range);
    }

    [[nodiscard]] std::int64_t inputEnd() const { return inputEnd_; }
    [[nodiscard]] ChannelRows input() const { return channelsAt(0, progress_[0].filled); }

    [[nodiscard]] bool isDrained() const {
        return std::ranges::all_of(
            progress_, [](const Progress& at) { return at.done >= std::min(at.end, at.ownEnd); });
    }

    std::vector<Hit> advance(std::int64_t samples, const std::function<void()>& meanwhile = {}) {
        progress_[0].filled += samples;
        for (int level = 0; level < std::ssize(progress_); ++level) {
            advanceLevel(level);
        }
        if (meanwhile) {
            meanwhile();
        }
        return takeHits(INT64_MAX);
    }

    std::vector<Half> takePassed() { return std::move(passed_); }

    std::vector<Hit> pushPassed(std::span<Half> channels) {
        const auto count = static_cast<int>(channels.size() / plan_->band.frequencies.size());
        std::vector<Hit> hits;
        for (int done = 0; done < count;) {
            const int piece =
                std::min(count - done, tileSamples - static_cast<int>(progress_[0].filled % tile));
            kernels_->copy({channels.data(), count, done}, input(), piece);
            std::ranges::copy(advance(piece), std::back_inserter(hits));
            done += piece;
        }
        return hits;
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
    void narrowTo(TileRange range) {
        const std::int64_t tiles = divideUp(plan_->samples, tile);
        const bool isLast = range.end >= tiles;
        inputEnd_ = std::min(range.end, tiles);
        for (int index = 0; index < std::ssize(progress_); ++index) {
            const Level& level = plan_->levels[index];
            Progress& at = progress_[index];
            at.filled =
                index == 0 ? range.first * tile : progress_[index - 1].done / ratioOf(index);
            at.done = at.filled / tile * tile;
            at.ownFirst = firstOwned(level, range.first);
            if (isPassedOn(index)) {
                at.ownEnd = 0;
                passedFirst_ = range.first * tile / level.decimation;
                passedEnd_ = isLast ? at.end : range.end * tile / level.decimation;
                passed_.resize((passedEnd_ - passedFirst_) * plan_->band.channels());
            } else if (!isLast) {
                at.ownEnd = firstOwned(level, range.end);
                inputEnd_ = std::clamp(at.ownEnd / tile * level.decimation, inputEnd_, tiles);
            }
        }
    }

    [[nodiscard]] bool isPassedOn(int level) const {
        return level + 1 == std::ssize(progress_) && plan_->levels[level].trials.empty();
    }

    [[nodiscard]] ChannelRows channelsAt(int level, std::int64_t sample) const {
        const Ring& ring = rings_.rows[level].front();
        return {rings_.memory + ring.start, ring.length, ring.placeOf(sample)};
    }

    /// Of the last level.
    void passOn(int level, std::int64_t first, std::int64_t end) {
        for (first = std::max(first, passedFirst_); first < std::min(end, passedEnd_);) {
            const ChannelRows from = channelsAt(level, first);
            const int count = std::min(static_cast<int>(std::min(end, passedEnd_) - first),
                                       from.pitch - from.start);
            kernels_->copy(from,
                           {passed_.data(), static_cast<int>(passedEnd_ - passedFirst_),
                            static_cast<int>(first - passedFirst_)},
                           count);
            first += count;
        }
    }

    [[nodiscard]] int ratioOf(int level) const {
        return plan_->levels[level].decimation / plan_->levels[level - 1].decimation;
    }

    void search(const Stretch& stretch) {
        const Progress& at = progress_[stretch.level];
        const std::int64_t end = std::min(stretch.first + stretch.count, at.ownEnd);
        if (plan_->levels[stretch.level].trials.empty() || stretch.first >= end) {
            return;
        }
        kernels_->sum({stretch.level, stretch.first, static_cast<int>(end - stretch.first)});
        if (const std::int64_t first = std::max(stretch.first, at.ownFirst); first < end) {
            kernels_->detect({stretch.level, first, static_cast<int>(end - first)}, threshold_);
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
            if (isPassedOn(level + 1)) {
                passOn(level + 1, first / ratio, progress_[level + 1].filled);
            }
        }
    }

    const SearchPlan* plan_;
    float threshold_;
    Rings rings_;
    Buffer<Half> memory_;
    std::unique_ptr<Dedisperser> kernels_;
    std::vector<Progress> progress_;
    std::int64_t inputEnd_ = 0;
    /// In samples of the last level.
    std::int64_t passedFirst_ = 0;
    std::int64_t passedEnd_ = 0;
    std::vector<Half> passed_;
};

Search::Search(const SearchPlan& plan, Backend& backend, int blockTiles, float threshold,
               TileRange range)
    : stream_(std::make_unique<Stream>(plan, backend, blockTiles, threshold, range)) {}

Search::~Search() = default;

ChannelRows Search::input() const {
    return stream_->input();
}

std::int64_t Search::inputEnd() const {
    return stream_->inputEnd();
}

std::vector<Hit> Search::push(int tiles, const std::function<void()>& meanwhile) {
    return stream_->advance(tiles * tile, meanwhile);
}

std::vector<Half> Search::takePassed() {
    return stream_->takePassed();
}

std::vector<Hit> Search::pushPassed(std::span<Half> channels) {
    return stream_->pushPassed(channels);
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
