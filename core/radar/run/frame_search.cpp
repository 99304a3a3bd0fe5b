#include "core/radar/run/frame_search.hpp"

#include "core/radar/detection/patches.hpp"
#include "core/radar/run/block_size.hpp"

namespace cw::radar {
namespace {

std::vector<std::vector<Detection>> resolveEach(const Design& design,
                                                const std::vector<std::vector<Sighting>>& frames) {
    std::vector<std::vector<Detection>> detections(frames.size());
    forEachIndex(frames.size(), 256 * (frames.front().size() + 1),
                 [&](std::size_t i) { detections[i] = resolveFrame(design, frames[i]); });
    return detections;
}

} // namespace

FrameSearch::FrameSearch(const Setup& setup, const Source& source, const RunContext& context,
                         Extras extras)
    : setup_(&setup),
      processor_(source, setup.design, context.backend,
                 largestBlock(source, setup.design, context, extras), extras.levels) {}

void FrameSearch::run(std::size_t firstFrame, std::size_t frames, Collector& collector,
                      const RunContext& context) {
    const Block& largest = processor_.largest();
    const auto blocksFrom = [&, end = firstFrame + frames](std::size_t frame) {
        return frame < end ? blocksOf(setup_->design.sensor, largest, frame,
                                      std::min(largest.frames, end - frame))
                           : std::vector<Block>();
    };
    for (std::vector<Block> blocks = blocksFrom(firstFrame); !blocks.empty();) {
        std::vector<Block> following = blocksFrom(blocks[0].firstFrame + blocks[0].frames);
        searchBlocks(blocks, following, collector, context);
        blocks = std::move(following);
    }
}

void FrameSearch::searchBlocks(std::span<const Block> blocks, std::span<const Block> following,
                               Collector& collector, const RunContext& context) {
    const Design& design = setup_->design;
    const std::size_t firstFrame = blocks.front().firstFrame;
    std::vector<std::vector<Sighting>> sightings(blocks.front().frames);
    FalseAlarms falseAlarms;
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        const Block& block = blocks[index];
        const bool last = index + 1 == blocks.size();
        const std::vector<Cell> crossings =
            process(block, last ? following : blocks.subspan(index + 1), collector, context);
        if (setup_->hasTruth) {
            falseAlarms.add(falseAlarmsIn(*setup_, block, crossings));
        }
        for (const Sighting& sighting :
             findSightings(design, block, processor_.chain(block.burst), crossings)) {
            sightings[sighting.frame - firstFrame].push_back(sighting);
        }
        if (last) {
            collector.takeFindings({firstFrame, resolveEach(design, sightings), falseAlarms});
        }
        collector.noteBlock(block, last);
    }
}

std::vector<Cell> FrameSearch::process(const Block& block, std::span<const Block> later,
                                       Collector& collector, const RunContext& context) {
    const Extras wanted = collector.wanted();
    Processor::SampleSink onSamples;
    if (wanted.samples) {
        onSamples = std::bind_front(&Collector::takeSamples, &collector);
    }
    std::vector<Cell> crossings = processor_.process(block, later, context, onSamples);
    const Chain& chain = processor_.chain(block.burst);
    for (int map = 0; wanted.levels && map < chain.maps(); ++map) {
        collector.takeMap(mapIndexOf(setup_->design, block, map), chain.levels(map));
    }
    return crossings;
}

} // namespace cw::radar
