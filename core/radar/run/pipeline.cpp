#include "core/radar/run/pipeline.hpp"

#include "core/radar/run/block_size.hpp"
#include "core/radar/run/cuts.hpp"
#include "core/radar/run/map_reel.hpp"
#include "core/radar/run/score.hpp"
#include "core/run/blocks.hpp"

#include <fmt/format.h>

namespace cw::radar {
namespace {

/// A run holds them all, at about 300 bytes each.
constexpr std::size_t mostDetections = 10'000'000;

class Pipeline {
public:
    Pipeline(const Scenario& scenario, const Setup& setup, const RunContext& context)
        : setup_(setup), design_(setup.design), context_(context),
          outputs_(scenario, context, design_),
          processor_(*setup.source, design_, context.backend,
                     largestBlock(*setup.source, design_, context,
                                  {outputs_.wantsMaps(), outputs_.wantsSamples()}),
                     outputs_.wantsMaps()) {
        if (setup.study) {
            score_.emplace(setup);
        }
    }

    void processFrames() {
        for (std::vector<Block> blocks = blocksFrom(0); !blocks.empty();) {
            const Block& first = blocks.front();
            std::vector<Block> following = blocksFrom(first.firstFrame + first.frames);
            std::vector<std::vector<Sighting>> sightings(first.frames);
            for (auto block = blocks.begin(); block != blocks.end(); ++block) {
                const bool last = block + 1 == blocks.end();
                const std::span<const Block> later =
                    last ? std::span(following) : std::span(block + 1, blocks.end());
                for (const Sighting& sighting : processBlock(*block, later)) {
                    sightings[sighting.frame - first.firstFrame].push_back(sighting);
                }
                if (last) {
                    resolve(first.firstFrame, sightings);
                }
                publish(*block, last, later.empty());
            }
            blocks = std::move(following);
        }
    }

    /// Also writes the files, last of all.
    RunResult finish(const std::shared_ptr<const Setup>& shared) && {
        const MapIndex shown = chooseMap(design_, finds_, {finds_.bestFrame(design_)});
        const std::shared_ptr<const Raster> raster =
            processor_.picture(shown, describeMap(setup_, finds_, shown), context_);
        if (!std::isfinite(raster->peak())) {
            throw InputError("the maps are too large for float32; scale the samples down");
        }
        RunResult result{setup_.report(), {raster}};
        result.report.figures.push_back(
            {"detections", "Detections", static_cast<double>(finds_.count()), ""});
        if (score_) {
            score_->addTo(result.report, shown, context_);
        }
        result.found = finds_.listing(design_);
        throwIfStopped(context_);
        outputs_.commit(result.found, outputs_.wantsTruth() ? truthListing(setup_) : Listing{});
        result.measure = [shared, raster, burst = shown.burst](double x, double y) {
            return measureNear(*raster, shared->design.bursts[burst].plan, {x, y});
        };
        result.reel = std::make_shared<MapReel>(shared, std::move(finds_), shown.frame);
        if (context_.onFrame) {
            context_.onFrame(raster);
        }
        return result;
    }

private:
    /// Those of as many frames as a block holds; none past the last frame.
    [[nodiscard]] std::vector<Block> blocksFrom(std::size_t frame) const {
        const Block& largest = processor_.largest();
        const std::size_t frames = std::min(largest.frames, design_.sensor.frames - frame);
        return frames > 0 ? blocksOf(design_.sensor, largest, frame, frames) : std::vector<Block>();
    }

    std::vector<Sighting> processBlock(const Block& block, std::span<const Block> later) {
        Processor::SampleSink onSamples;
        if (outputs_.wantsSamples()) {
            onSamples = std::bind_front(&Outputs::writeSamples, &outputs_);
        }
        const std::vector<Cell> crossings = processor_.process(block, later, context_, onSamples);
        const Chain& chain = processor_.chain(block.burst);
        for (int map = 0; outputs_.wantsMaps() && map < chain.maps(); ++map) {
            outputs_.writeMap(mapIndexOf(design_, block, map), chain.levels(map));
        }
        if (score_) {
            score_->addCrossings(block, crossings);
        }
        return findSightings(design_, block, chain, crossings);
    }

    void resolve(std::size_t frame, const std::vector<std::vector<Sighting>>& sightings) {
        for (const std::vector<Sighting>& ofFrame : sightings) {
            std::vector<Detection> detections = resolveFrame(design_, ofFrame);
            if (score_) {
                score_->addFrame(detections);
            }
            finds_.add(frame++, std::move(detections));
        }
        if (finds_.count() > mostDetections) {
            throw InputError(
                fmt::format("the first {} frames give more than the {} detections that "
                            "a run can hold; lower cfar.pfa, or take fewer frames",
                            frame, mostDetections));
        }
    }

    void publish(const Block& block, bool wholeFrames, bool finished) {
        const Sensor& sensor = design_.sensor;
        streamsDone_ += block.streams();
        if (context_.onProgress) {
            context_.onProgress(
                static_cast<double>(streamsDone_) /
                static_cast<double>(sensor.frames * sensor.bursts() * sensor.channels));
        }
        // Only the first picture may lack its detections.
        if (!finished && (wholeFrames || streamsDone_ == block.streams())) {
            frames_.offer(context_, [&] { return preview(block); });
        }
    }

    /// Of the latest frame. It takes a beam whose maps are at hand, and so computes nothing.
    [[nodiscard]] std::shared_ptr<const Raster> preview(const Block& block) {
        MapIndex map = chooseMap(design_, finds_, {block.firstFrame + block.frames - 1});
        if (!processor_.holds(map)) {
            map.beam = mapIndexOf(design_, block, 0).beam;
        }
        return processor_.picture(map, describeMap(setup_, finds_, map), context_);
    }

    const Setup& setup_;
    const Design& design_;
    const RunContext& context_;
    Outputs outputs_;
    Processor processor_;
    Finds finds_;
    std::optional<Score> score_;
    FramePacer frames_;
    std::size_t streamsDone_ = 0;
};

} // namespace

RunResult process(const Scenario& scenario, const std::shared_ptr<const Setup>& setup,
                  const RunContext& context) {
    Pipeline pipeline(scenario, *setup, context);
    pipeline.processFrames();
    return std::move(pipeline).finish(setup);
}

} // namespace cw::radar
