#include "core/burst/detection/cutout_pass.hpp"

#include "core/base/numbers.hpp"
#include "core/burst/clean/clean_stream.hpp"
#include "core/burst/detection/kept_cutouts.hpp"

#include <algorithm>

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
    std::int64_t firstTile = 0;
};

/// What one stream covers. It follows from the requests alone, so memory changes no result.
struct Run {
    std::int64_t firstTile = 0;
    std::int64_t endTile = 0;
    /// By their first samples.
    std::vector<Order> orders{};
};

/// A stream begins early, so that a wide burst has as little part in the levels as in the search.
std::int64_t firstTileFor(const CutoutRequest& request, const SampleRange& range,
                          const CleanSettings& cleaning) {
    const double lead =
        std::min(2.0 * request.columns * request.samplesPerColumn, cleaning.baselineSamples);
    return std::max<std::int64_t>(range.first - std::llround(lead), 0) / tile;
}

std::vector<Run> runsOf(std::vector<Order> orders) {
    std::ranges::sort(orders, {}, &Order::firstTile);
    std::vector<Run> runs;
    for (const Order& order : orders) {
        if (runs.empty() || order.firstTile > runs.back().endTile + bridgedTiles) {
            runs.push_back({order.firstTile, order.firstTile});
        }
        runs.back().endTile = std::max(runs.back().endTile, divideUp(order.range.end, tile));
        runs.back().orders.push_back(order);
    }
    for (Run& run : runs) {
        std::ranges::sort(run.orders, {}, [](const Order& order) { return order.range.first; });
    }
    return runs;
}

class Pass {
public:
    Pass(const Source& source, CleanSettings cleaning, std::span<const CutoutRequest> requests,
         const RunContext& context, const CutoutSink& sink)
        : source_(&source), cleaning_(std::move(cleaning)), requests_(requests), context_(&context),
          sink_(&sink), gatherer_(source.info().band, *context.backend) {
        cleaning_.makesUpForMasks = false;
    }

    void serve(const std::vector<Run>& runs) {
        std::int64_t longest = 0;
        for (const Run& run : runs) {
            longest = std::max(longest, run.endTile - run.firstTile);
            tiles_ += run.endTile - run.firstTile;
        }
        allocate(longest);
        for (const Run& run : runs) {
            std::vector<Order> waiting = run.orders;
            while (!waiting.empty()) {
                waiting = stream(run, waiting);
            }
            tilesBefore_ += run.endTile - run.firstTile;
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
    std::vector<Order> stream(const Run& run, std::span<const Order> waiting) {
        const int blockTiles =
            static_cast<int>(std::min<std::int64_t>(blockTiles_, run.endTile - run.firstTile));
        const ChannelRows rows{block_.data(), blockTiles * tileSamples};
        CleanStream cleaned(*source_, cleaning_, *context_->backend, run.firstTile, run.endTile,
                            blockTiles);
        std::vector<Order> deferred;
        for (std::int64_t first = run.firstTile * tile; !waiting.empty() || !open_.empty();) {
            throwIfStopped(*context_);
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
            report(end / tile - run.firstTile);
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

void gatherCutouts(const Source& source, const CleanSettings& cleaning,
                   std::span<const CutoutRequest> requests, const RunContext& context,
                   const CutoutSink& sink) {
    const SourceInfo& info = source.info();
    const auto* kept = dynamic_cast<const KeptCutouts*>(&source);
    std::vector<Order> orders;
    for (std::size_t index = 0; index < requests.size(); ++index) {
        const CutoutRequest& request = requests[index];
        const SampleRange all = samplesOf(request, info.band);
        const SampleRange range{std::max<std::int64_t>(all.first, 0),
                                std::min(all.end, info.samples)};
        if (const Cutout* ready = kept != nullptr ? kept->find(request) : nullptr) {
            sink(index, *ready);
        } else if (kept == nullptr && range.first < range.end) {
            orders.push_back({index, range, firstTileFor(request, range, cleaning)});
        } else {
            const int rows = request.rows(info.band);
            const std::vector<float> zeros(static_cast<std::size_t>(rows) * request.columns);
            sink(index, {request, rows, zeros, zeros});
        }
    }
    if (!orders.empty()) {
        Pass(source, cleaning, requests, context, sink).serve(runsOf(std::move(orders)));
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
