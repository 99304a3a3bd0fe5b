#include "core/radar/run/block_size.hpp"

#include "core/radar/engine/chain.hpp"
#include "core/run/blocks.hpp"

#include <algorithm>

namespace cw::radar {
namespace {

// Seconds on one nominal core.
constexpr double feedSampleSeconds = 4e-9;
constexpr double rangeSampleSeconds = 1.5e-9;
constexpr double mapCellSeconds = 1.5e-9;
constexpr double bankTapSeconds = 0.015e-9;
/// Planning a stream's echoes and sorting its crossings, which the host does for either back end.
constexpr double hostStreamSeconds = 10e-6;

/// Enough to fill a GPU with the smallest frames.
constexpr std::size_t mostStreams = 4096;
/// Of the samples of averaged channels. More take longer to allocate than to process.
constexpr std::size_t largestPart = std::size_t{32} << 20;
/// A processor is fastest while a block stays in its caches.
constexpr double bytesPerCore = 4 << 20;

double kernelSeconds(const ChainPlan& plan) {
    const auto samples = static_cast<double>(plan.samplesPerStream());
    const double cells = static_cast<double>(plan.mapSize()) * plan.hypotheses();
    const double taps = plan.usesBank() ? plan.pulses * plan.bank.taps : 0;
    return samples * rangeSampleSeconds * plan.range.count() +
           cells * (mapCellSeconds + taps * bankTapSeconds);
}

/// An item is the streams of one beam. Each burst has its chain, and they take turns.
Demand demandOf(const Source& source, const Design& design, const RunContext& context,
                Extras extras) {
    const ChainPlan& first = design.bursts.front().plan;
    const std::size_t sampleBytes = first.samplesPerStream() * sizeof(Complex);
    const int parts = partsOfBeam(source, design);
    std::size_t bytes =
        (source.bytesPerStream() + (extras.samples ? 3 : 1) * sampleBytes) * (first.looks / parts);
    std::size_t mapBytes = 0;
    Demand demand;
    for (const BurstDesign& burst : design.bursts) {
        bytes += Chain::bytesPerSet(burst.plan, extras.levels, parts);
        mapBytes = std::max(mapBytes, burst.plan.mapSize() * sizeof(Complex));
        demand.fixedBytes += static_cast<double>(Chain::fixedBytes(burst.plan));
        demand.secondsPerItem =
            std::max(demand.secondsPerItem, first.looks * kernelSeconds(burst.plan));
    }
    demand.secondsPerItem +=
        static_cast<double>(first.looks * first.samplesPerStream()) * feedSampleSeconds;
    demand.fixedBytes += (context.onFrame ? 1 + heldFrames : 1) * static_cast<double>(mapBytes);
    demand.bytesPerItem = static_cast<double>(bytes);
    return demand;
}

} // namespace

Cost costOf(const Design& design, std::size_t frames) {
    const auto streams = static_cast<double>(frames * design.sensor.channels);
    double host = 5e-3;
    double kernels = 0;
    for (const BurstDesign& burst : design.bursts) {
        host += streams * hostStreamSeconds;
        kernels += streams * kernelSeconds(burst.plan);
    }
    return splitCost(host, kernels);
}

int partsOfBeam(const Source& source, const Design& design) {
    const ChainPlan& plan = design.bursts.front().plan;
    const std::size_t streamBytes = plan.samplesPerStream() * sizeof(Complex);
    int parts = 1;
    // Each part of interleaved channels would read them all.
    while (!source.interleaves() && parts < plan.looks &&
           (plan.looks % parts != 0 || streamBytes * (plan.looks / parts) > largestPart)) {
        ++parts;
    }
    return parts;
}

Block largestBlock(const Source& source, const Design& design, const RunContext& context,
                   Extras extras) {
    Backend& backend = *context.backend;
    const auto looks = static_cast<std::size_t>(design.bursts.front().plan.looks);
    const Demand demand = demandOf(source, design, context, extras);
    const double cores = backend.cores();
    // The kernels share one stream among the cores, so a block needs no stream for each.
    double most = blockSeconds /
                  (hostStreamSeconds * static_cast<double>(looks) + demand.secondsPerItem / cores);
    if (backend.sharesHostMemory()) {
        most = std::min(most, cores * bytesPerCore / demand.bytesPerItem);
    } else if (extras.samples) {
        const std::size_t samples = looks * design.bursts.front().plan.samplesPerStream();
        most = std::min(most, largestFileBlock / static_cast<double>(samples * sizeof(Complex)));
    }
    if (source.interleaves()) {
        most = std::max(most, static_cast<double>(design.beams()));
    }
    if (partsOfBeam(source, design) > 1) {
        most = 1;
    }
    const std::size_t beams =
        std::clamp<std::size_t>(std::min(static_cast<std::size_t>(most), mostStreams / looks), 1,
                                itemsInMemory(demand, backend, context.memory, "a burst"));
    if (beams < design.beams()) {
        return {.channels = beams * looks};
    }
    // A stream gives one frame at a time.
    return {.frames =
                std::min(beams / design.beams(), std::max<std::size_t>(design.sensor.frames, 1)),
            .channels = design.sensor.channels};
}

std::vector<Block> blocksOf(const Sensor& sensor, const Block& largest, std::size_t firstFrame,
                            std::size_t frames) {
    std::vector<Block> blocks;
    for (std::size_t burst = 0; burst < sensor.bursts(); ++burst) {
        for (std::size_t first = 0; first < sensor.channels; first += largest.channels) {
            blocks.push_back({burst, firstFrame, frames, first,
                              std::min(largest.channels, sensor.channels - first)});
        }
    }
    return blocks;
}

} // namespace cw::radar
