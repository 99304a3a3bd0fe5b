#include "core/sar/engine/row_store.hpp"

namespace cw::sar {

Sampling rowSampling(const Cuboid& extent, const Surface& surface, double margin,
                     std::size_t merges) {
    return {rowOversampling,        rowTaps, static_cast<int>(merges) + 1, 1,
            boxOf(extent, surface), margin};
}

RowStore::RowStore(const CompressionPlan& plan, const Collection& collection,
                   const FocusSettings& settings, Backend& backend, std::size_t mostPulses)
    : plan_(plan), collection_(collection), surface_(settings.grid.surface),
      pairs_(focusedPairs(collection, settings)), capacity_(mostPulses),
      layout_(rowLayoutOf(collection)), compressor_(backend.sarKernels().compressor(plan)),
      values_(backend.allocate<float>(pairs_.size() * capacity_ * plan.layout.floats())),
      looks_(pairs_.size() * capacity_), beams_(collection.beams.empty() ? 0 : looks_.size()) {
    layout_.bins = plan.layout.bins;
    layout_.stride = plan.layout.stride;
    layout_.wraps = plan.wraps;
}

double RowStore::bytesPerPulse(const CompressionPlan& plan, const Collection& collection) {
    return static_cast<double>(
        collection.pairs() * (plan.layout.floats() * sizeof(float) + sizeof(Look) + sizeof(Beam)));
}

void RowStore::add(PulseBlock block, const Complex* samples) {
    held_.first = block.first - held_.count;
    const LookBlock all = plan_.block(block);
    for (std::size_t index = 0; index < pairs_.size(); ++index) {
        const std::size_t first = index * capacity_ + held_.count;
        compressor_->compress(samples,
                              std::span(all.sources).subspan(index * block.count, block.count),
                              values_.data() + first * layout_.floats());
        const std::size_t received =
            pairs_[index] / collection_.transmitters * collection_.pulses + block.first;
        for (std::size_t i = 0; i < block.count; ++i) {
            looks_[first + i] = movedTo(surface_, all.looks[index * block.count + i]);
            if (!beams_.empty()) {
                beams_[first + i] = turnedTo(surface_, collection_.beams[received + i]);
            }
        }
    }
    held_.count += block.count;
}

MeasuredRows RowStore::rowsOf(std::size_t pair, PulseBlock pulses) const {
    const std::size_t first = std::max(pulses.first, held_.first);
    const std::size_t end = std::min(pulses.first + pulses.count, held_.first + held_.count);
    if (end <= first) {
        return {};
    }
    const auto index = static_cast<std::size_t>(std::ranges::find(pairs_, pair) - pairs_.begin());
    const std::size_t at = index * capacity_ + first - held_.first;
    return {layout_, values_.data() + at * layout_.floats(),
            std::span(looks_).subspan(at, end - first),
            beams_.empty() ? std::span<const Beam>() : std::span(beams_).subspan(at, end - first),
            first - pulses.first};
}

} // namespace cw::sar
