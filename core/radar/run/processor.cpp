#include "core/radar/run/processor.hpp"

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
    : design_(&design), backend_(std::move(backend)), largest_(largest), keepsLevels_(keepsLevels),
      samples_(backend_->allocate<Complex>(sampleCount(design.sensor, largest))),
      feed_(source.open(*backend_)), stages_(design.bursts.size()) {}

std::vector<Cell> Processor::process(const Block& block, std::span<const Block> later,
                                     const RunContext& context) {
    throwIfStopped(context);
    Stage& stage = stages_[block.burst];
    if (!stage.chain) {
        stage.chain = std::make_unique<Chain>(design_->bursts[block.burst].plan, *backend_,
                                              static_cast<int>(largest_.streams()), keepsLevels_);
    }
    if (!later.empty()) {
        feed_->expect(later.front());
    }
    feed_->fill(block, samples_.data());
    stage.held.frames = 0;
    std::vector<Cell> crossings =
        stage.chain->process(samples_.data(), static_cast<int>(block.streams()), context.stop);
    stage.held = block;
    return crossings;
}

std::span<const Complex> Processor::samples(const Block& block) {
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

MapIndex mapIndexOf(const Design& design, const Block& block, int map) {
    const std::size_t hypotheses = design.bursts[block.burst].hypotheses.size();
    const std::size_t stream = map / hypotheses * looksOf(design);
    return {block.firstFrame + stream / block.channels, block.burst,
            (block.firstChannel + stream % block.channels) / looksOf(design), map % hypotheses};
}

} // namespace cw::radar
