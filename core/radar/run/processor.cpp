#include "core/radar/run/processor.hpp"

#include "core/radar/run/block_size.hpp"
#include "core/run/blocks.hpp"

namespace cw::radar {
namespace {

std::size_t looksOf(const Design& design) {
    return design.bursts.front().plan.looks;
}

std::size_t sampleCount(const Sensor& sensor, const Block& block) {
    return block.streams() * sensor.pulses * sensor.samples;
}

} // namespace

Processor::Processor(const Source& source, const Design& design, std::shared_ptr<Backend> backend,
                     const Block& largest, bool keepsLevels)
    : design_(&design), backend_(std::move(backend)), largest_(largest),
      parts_(partsOfBeam(source, design)), keepsLevels_(keepsLevels),
      samples_(backend_->allocate<Complex>(sampleCount(design.sensor, partOf(largest, 0)))),
      feed_(source.open(*backend_)), stages_(design.bursts.size()) {}

Block Processor::partOf(Block block, int part) const {
    block.channels /= parts_;
    block.firstChannel += part * block.channels;
    return block;
}

std::vector<Cell> Processor::process(const Block& block, std::span<const Block> later,
                                     const RunContext& context, const SampleSink& onSamples) {
    Stage& stage = stages_[block.burst];
    stage.held.frames = 0;
    for (int part = 0; part < parts_; ++part) {
        throwIfStopped(context);
        if (!stage.chain) {
            stage.chain =
                std::make_unique<Chain>(design_->bursts[block.burst].plan, *backend_,
                                        static_cast<int>(largest_.streams()), keepsLevels_, parts_);
        }
        if (part + 1 < parts_ || !later.empty()) {
            feed_->expect(part + 1 < parts_ ? partOf(block, part + 1) : partOf(later.front(), 0));
        }
        const Block piece = partOf(block, part);
        feed_->fill(piece, samples_.data());
        if (onSamples) {
            onSamples(piece, samplesOnHost(piece));
        }
        stage.chain->filter(samples_.data(), static_cast<int>(piece.streams()), part, context.stop);
    }
    stage.held = block;
    return stage.chain->detect();
}

std::span<const Complex> Processor::samplesOnHost(const Block& block) {
    const std::size_t count = sampleCount(design_->sensor, block);
    if (backend_->sharesHostMemory()) {
        return samples_.first(count);
    }
    if (hostSamples_.size() == 0) {
        hostSamples_ = backend_->allocate<Complex>(samples_.size(), Memory::host);
    }
    backend_->copy(hostSamples_.data(), samples_.data(), count);
    return hostSamples_.first(count);
}

bool Processor::holds(const MapIndex& map) const {
    const Block& held = stages_[map.burst].held;
    const std::size_t channel = map.beam * looksOf(*design_);
    return map.frame >= held.firstFrame && map.frame < held.firstFrame + held.frames &&
           channel >= held.firstChannel && channel < held.firstChannel + held.channels;
}

std::shared_ptr<const Raster> Processor::picture(const MapIndex& map, RasterInfo info,
                                                 const RunContext& context) {
    const std::size_t looks = looksOf(*design_);
    const std::size_t channel = map.beam * looks;
    if (!holds(map)) {
        const std::size_t first = channel - channel % largest_.channels;
        process({map.burst, map.frame, 1, first,
                 std::min(largest_.channels, design_->sensor.channels - first)},
                {}, context);
    }
    const auto& [chain, held] = stages_[map.burst];
    const std::size_t stream =
        (map.frame - held.firstFrame) * held.channels + channel - held.firstChannel;
    const std::size_t number = stream / looks * chain->plan().hypotheses() + map.hypothesis;
    return chain->snapshot(static_cast<int>(number), std::move(info));
}

} // namespace cw::radar
