#include "core/burst/detection/rounds.hpp"

#include "core/burst/detection/cutout_pass.hpp"
#include "core/run/blocks.hpp"
#include "core/run/team.hpp"

#include <tbb/parallel_for_each.h>

#include <algorithm>

namespace cw::burst {

// NOLINTNEXTLINE(misc-use-anonymous-namespace): it is looked up in the namespace of its argument
static void listMembers(auto& transfer, Is<Estimate> auto& estimate) {
    transfer(estimate.spot, estimate.widest, estimate.isUndispersed, estimate.isSettled,
             estimate.correction, estimate.siblings, estimate.stage);
}

namespace {

/// Cut-outs are measured this many at a time, on all threads.
constexpr std::size_t batchSize = 64;
/// Measuring one takes about as long as reading and cleaning so many values.
constexpr double valuesToAMeasurement = 1e6;

/// A round, or a stretch of it.
struct Errand {
    Round round;
    std::vector<Estimate> estimates{};
    std::vector<CutoutRequest> requests{};
    std::vector<TileRange> streams{};
};

void listMembers(auto& transfer, Is<Errand> auto& errand) {
    transfer(errand.round, errand.estimates, errand.requests, errand.streams);
}

void carryOut(Errand& errand, const Source& source, const CleanSettings& cleaning,
              const RunContext& context) {
    const auto improve = errand.round.sharpens ? sharpen : measure;
    std::vector<std::pair<Estimate*, Cutout>> batch;
    const auto measureBatch = [&] {
        throwIfStopped(context);
        tbb::parallel_for_each(batch, [&](const auto& item) {
            *item.first = improve(*item.first, item.second, source.info().band, errand.round.rules);
        });
        batch.clear();
    };
    const auto take = [&](std::size_t index, Cutout cutout) {
        batch.emplace_back(&errand.estimates[index], std::move(cutout));
        if (batch.size() == batchSize) {
            measureBatch();
        }
    };
    gatherCutouts(source, cleaning, errand.requests, context, take, errand.streams);
    measureBatch();
}

/// Up to `count` packed errands of like work, for a round that is in the order of time.
std::vector<std::string> cutUp(const Errand& whole, const Band& band, std::size_t count) {
    std::vector<double> workBefore{0};
    std::int64_t read = 0;
    for (const CutoutRequest& request : whole.requests) {
        const SampleRange range = samplesOf(request, band);
        const std::int64_t fresh =
            std::max<std::int64_t>(range.end - std::max(range.first, read), 0);
        read = std::max(read, range.end);
        workBefore.push_back(workBefore.back() + valuesToAMeasurement +
                             static_cast<double>(fresh) * band.channels());
    }
    std::vector errands(count, Errand{whole.round});
    for (std::size_t index = 0; index < whole.requests.size(); ++index) {
        Errand& errand = errands[static_cast<std::size_t>(workBefore[index] / workBefore.back() *
                                                          static_cast<double>(count))];
        errand.estimates.push_back(whole.estimates[index]);
        errand.requests.push_back(whole.requests[index]);
        errand.streams.push_back(whole.streams[index]);
    }
    std::vector<std::string> all;
    for (const Errand& errand : errands) {
        if (!errand.requests.empty()) {
            all.push_back(packed(errand));
        }
    }
    return all;
}

} // namespace

void measureRound(const Source& source, const CleanSettings& cleaning, const Round& round,
                  std::span<Estimate* const> estimates, const RunContext& context) {
    const Band& band = source.info().band;
    std::vector<std::pair<CutoutRequest, Estimate*>> byTime;
    for (Estimate* estimate : estimates) {
        const Spot& spot = estimate->spot;
        byTime.emplace_back(round.sharpens ? sharpRequestFor(spot) : requestFor(spot, band),
                            estimate);
    }
    std::ranges::sort(byTime, {},
                      [](const auto& item) { return std::pair(item.first.first, item.second); });
    Errand whole{round};
    for (const auto& [request, estimate] : byTime) {
        whole.requests.push_back(request);
        whole.estimates.push_back(*estimate);
    }
    whole.streams = streamsFor(source.info(), cleaning, whole.requests);
    if (context.team && byTime.size() > 1) {
        const std::vector<std::string> errands = cutUp(whole, band, context.team->size());
        whole.estimates.clear();
        for (const std::string& answer : context.team->delegate(errands, context)) {
            std::vector<Estimate> measured;
            unpackInto(answer, measured);
            std::ranges::move(measured, std::back_inserter(whole.estimates));
        }
    } else {
        carryOut(whole, source, cleaning, context);
    }
    for (std::size_t index = 0; index < byTime.size(); ++index) {
        *byTime[index].second = std::move(whole.estimates[index]);
    }
}

std::string serveRound(const Source& source, const CleanSettings& cleaning, std::string_view bytes,
                       const RunContext& context) {
    Errand errand;
    unpackInto(bytes, errand);
    carryOut(errand, source, cleaning, context);
    return packed(errand.estimates);
}

} // namespace cw::burst
