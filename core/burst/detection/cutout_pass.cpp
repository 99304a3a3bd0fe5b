#include "core/burst/detection/cutout_pass.hpp"

#include "core/base/numbers.hpp"
#include "core/burst/clean/clean_stream.hpp"
#include "core/burst/clean/relay.hpp"
#include "core/burst/detection/kept_cutouts.hpp"

#include <algorithm>
#include <map>

namespace cw::burst {
namespace {

constexpr std::int64_t tile = tileSamples;
/// Reading on is cheaper than starting a stream after a gap of up to this.
constexpr std::int64_t bridgedTiles = 2;
constexpr double mostOpenBytes = 1 << 30;

struct Order {
    std::size_t index = 0;
    /// Within the data.
    SampleRange range;
};

/// What one stream serves.
struct Run {
    TileRange stream;
    /// By their first samples.
    std::vector<Order> orders{};
};

SampleRange dataOf(const CutoutRequest& request, const SourceInfo& source) {
    const SampleRange all = samplesOf(request, source.band);
    return {std::max<std::int64_t>(all.first, 0), std::min(all.end, source.samples)};
}

/// A stream begins early, so that a wide burst has as little part in the levels as in the search.
std::int64_t firstTileFor(const CutoutRequest& request, const SampleRange& range,
                          const CleanSettings& cleaning) {
    const double lead =
        std::min(2.0 * request.columns * request.samplesPerColumn, cleaning.baselineSamples);
    return std::max<std::int64_t>(range.first - std::llround(lead), 0) / tile;
}

class Pass {
public:
    Pass(const Source& source, CleanSettings cleaning, std::span<const CutoutRequest> requests,
         const RunContext& context, const CutoutSink& sink)
        : source_(&source), cleaning_(std::move(cleaning)), requests_(requests), context_(&context),
          sink_(&sink), gatherer_(source.info().band, *context.backend) {
        cleaning_.makesUpForMasks = false;
    }

    /// The runs are keyed by their first tiles.
    void serve(std::map<std::int64_t, Run>& runs) {
        std::int64_t longest = 0;
        for (const auto& [first, run] : runs) {
            longest = std::max(longest, run.stream.end - first);
            tiles_ += run.stream.end - first;
        }
        allocate(longest);
        for (auto& [first, run] : runs) {
            std::ranges::sort(run.orders, {}, [](const Order& order) { return order.range.first; });
            while (!run.orders.empty()) {
                run.orders = stream(run.stream, run.orders);
            }
            tilesBefore_ += run.stream.end - first;
        }
    }

private:
    void allocate(std::int64_t mostTiles) {
        Backend& backend = *context_->backend;
        const std::size_t tileValues = source_->info().band.frequencies.size() * tileSamples;
        Demand demand = cleaningDemand(source_->info(), cleaning_);
        demand.bytesPerItem += static_cast<double>(tileValues * sizeof(Half));
        const std::size_t free = backend.freeMemory();
        const auto limit =
            static_cast<double>(context_->memory > 0 ? std::min(context_->memory, free) : free);
        room_ =
            std::clamp((limit - demand.fixedBytes - demand.bytesPerItem) / 2, 0.0, mostOpenBytes);
        demand.fixedBytes += room_;
        blockTiles_ = static_cast<int>(
            std::min({itemsPerBlock(demand, backend, context_->memory, "the number of channels"),
                      tilesPerRead(source_->info()), static_cast<std::size_t>(mostTiles)}));
        block_ = backend.allocate<Half>(tileValues * blockTiles_);
    }

    /// Returns the orders for which there was no room.
    std::vector<Order> stream(TileRange tiles, std::span<const Order> waiting) {
        const std::int64_t start =
            Shifts(cleaning_).startFor(waiting[0].range.first / tile, tiles.first);
        const int blockTiles =
            static_cast<int>(std::min<std::int64_t>(blockTiles_, tiles.end - tiles.first));
        const ChannelRows rows{block_.data(), blockTiles * tileSamples};
        CleanStream cleaned(*source_, cleaning_, *context_->backend, start, tiles.end, blockTiles);
        std::vector<Order> deferred;
        for (std::int64_t first = 0; !waiting.empty() || !open_.empty();) {
            throwIfStopped(*context_);
            if (open_.empty()) {
                first = waiting[0].range.first / tile * tile;
                cleaned.skipTo(first / tile, context_->stop);
            }
            const int samples = cleaned.next(rows) * tileSamples;
            const std::int64_t end = first + samples;
            // Many short cut-outs may share a block, and can then take turns.
            do {
                while (!waiting.empty() && waiting.front().range.first < end && fits(waiting[0])) {
                    admit(waiting.front());
                    waiting = waiting.subspan(1);
                }
                gatherer_.add(std::span(open_).subspan(served_), rows, first, samples);
                deliverUpTo(end);
                served_ = open_.size();
                while (!waiting.empty() && waiting.front().range.first < end && !fits(waiting[0])) {
                    deferred.push_back(waiting.front());
                    waiting = waiting.subspan(1);
                }
            } while (!waiting.empty() && waiting.front().range.first < end);
            served_ = 0;
            first = end;
            report(end / tile - tiles.first);
        }
        return deferred;
    }

    [[nodiscard]] double bytesOf(const Order& order) const {
        return static_cast<double>(requests_[order.index].bytes(source_->info().band));
    }

    [[nodiscard]] bool fits(const Order& order) const {
        return open_.empty() || held_ + bytesOf(order) <= room_;
    }

    void admit(const Order& order) {
        open_.push_back(gatherer_.open(requests_[order.index]));
        orders_.push_back(order);
        held_ += bytesOf(order);
    }

    void deliverUpTo(std::int64_t end) {
        std::size_t kept = 0;
        for (std::size_t i = 0; i < open_.size(); ++i) {
            if (orders_[i].range.end > end) {
                orders_[kept] = orders_[i];
                open_[kept++] = open_[i];
                continue;
            }
            held_ -= bytesOf(orders_[i]);
            Cutout cutout = gatherer_.fetch(open_[i]);
            open_[i] = {};
            (*sink_)(orders_[i].index, std::move(cutout));
        }
        open_.resize(kept);
        orders_.resize(kept);
    }

    void report(std::int64_t tilesOfRun) {
        reported_ = std::max(reported_, tilesBefore_ + tilesOfRun);
        if (context_->onProgress) {
            context_->onProgress(static_cast<double>(reported_) / static_cast<double>(tiles_));
        }
    }

    const Source* source_;
    CleanSettings cleaning_;
    std::span<const CutoutRequest> requests_;
    const RunContext* context_;
    const CutoutSink* sink_;
    Gatherer gatherer_;
    int blockTiles_ = 0;
    Buffer<Half> block_;

    std::vector<OpenCutout> open_;
    std::vector<Order> orders_;
    /// How many of the open cut-outs have had the present block.
    std::size_t served_ = 0;
    /// In bytes.
    double held_ = 0;
    double room_ = 0;

    std::int64_t tiles_ = 0;
    std::int64_t tilesBefore_ = 0;
    std::int64_t reported_ = 0;
};

} // namespace

std::vector<TileRange> streamsFor(const SourceInfo& source, const CleanSettings& cleaning,
                                  std::span<const CutoutRequest> requests) {
    std::vector<TileRange> streams(requests.size());
    std::vector<TileRange*> byStart;
    for (std::size_t index = 0; index < requests.size(); ++index) {
        if (const SampleRange range = dataOf(requests[index], source); range.first < range.end) {
            streams[index] = {firstTileFor(requests[index], range, cleaning),
                              divideUp(range.end, tile)};
            byStart.push_back(&streams[index]);
        }
    }
    std::ranges::sort(byStart, {}, &TileRange::first);
    for (auto next = byStart.begin(); next != byStart.end();) {
        const auto first = next;
        TileRange joined = **first;
        for (; next != byStart.end() && (*next)->first <= joined.end + bridgedTiles; ++next) {
            joined.end = std::max(joined.end, (*next)->end);
        }
        std::for_each(first, next, [&](TileRange* stream) { *stream = joined; });
    }
    return streams;
}

void gatherCutouts(const Source& source, const CleanSettings& cleaning,
                   std::span<const CutoutRequest> requests, const RunContext& context,
                   const CutoutSink& sink, std::span<const TileRange> streams) {
    const SourceInfo& info = source.info();
    const std::vector<TileRange> own = streams.empty()
                                           ? streamsFor(info, cleaning, requests)
                                           : std::vector(streams.begin(), streams.end());
    const auto* kept = dynamic_cast<const KeptCutouts*>(&source);
    std::map<std::int64_t, Run> runs;
    for (std::size_t index = 0; index < requests.size(); ++index) {
        const CutoutRequest& request = requests[index];
        const SampleRange range = dataOf(request, info);
        if (const Cutout* ready = kept != nullptr ? kept->find(request) : nullptr) {
            sink(index, *ready);
        } else if (kept == nullptr && range.first < range.end) {
            Run& run = runs[own[index].first];
            run.stream = own[index];
            run.orders.push_back({index, range});
        } else {
            const int rows = request.rows(info.band);
            const std::vector<float> zeros(static_cast<std::size_t>(rows) * request.columns);
            sink(index, {request, rows, zeros, zeros});
        }
    }
    if (!runs.empty()) {
        Pass(source, cleaning, requests, context, sink).serve(runs);
    }
}

std::vector<Cutout> gatherCutouts(const Source& source, const CleanSettings& cleaning,
                                  std::span<const CutoutRequest> requests,
                                  const RunContext& context) {
    std::vector<Cutout> cutouts(requests.size());
    gatherCutouts(source, cleaning, requests, context,
                  [&](std::size_t index, Cutout cutout) { cutouts[index] = std::move(cutout); });
    return cutouts;
}

} // namespace cw::burst
