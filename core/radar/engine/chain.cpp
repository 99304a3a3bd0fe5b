#include "core/radar/engine/chain.hpp"

#include "core/base/error.hpp"

#include <algorithm>

namespace cw::radar {
namespace {

std::size_t profileBytes(const ChainPlan& plan) {
    return plan.range.count() * plan.profileSize() * sizeof(Complex);
}

/// A processor's profiles should stay in its cache. A device needs all the work that it can get.
int batchOf(const ChainPlan& plan, const Backend& backend, int mostStreams) {
    constexpr std::size_t cacheBytes = 8 << 20;
    if (!backend.sharesHostMemory()) {
        return mostStreams;
    }
    const auto sets = static_cast<int>(cacheBytes / (plan.looks * profileBytes(plan)));
    return std::min(std::max(sets, 1) * plan.looks, mostStreams);
}

std::unique_ptr<const ChainPlan> partOf(const ChainPlan& plan, int parts) {
    auto part = std::make_unique<ChainPlan>(plan);
    part->looks /= parts;
    return part;
}

} // namespace

std::size_t Chain::bytesPerSet(const ChainPlan& plan, bool keepsLevels, int parts) {
    const std::size_t mapBytes = plan.hypotheses() * plan.mapSize() * sizeof(float);
    return profileBytes(plan) * (plan.looks / parts) +
           (1 + (keepsLevels ? 1 : 0) + (parts > 1 ? 1 : 0)) * mapBytes;
}

std::size_t Chain::fixedBytes(const ChainPlan& plan) {
    const std::size_t weights =
        plan.bank.groups.size() * plan.dopplers * plan.pulses * plan.bank.taps;
    return 2 * (weights + plan.range.filters.size()) * sizeof(Complex);
}

Chain::Chain(const ChainPlan& plan, Backend& backend, int mostStreams, bool keepsLevels, int parts)
    : plan_(&plan), partPlan_(parts > 1 ? partOf(plan, parts) : nullptr),
      filterPlan_(partPlan_ ? partPlan_.get() : plan_), backend_(&backend),
      range_(backend.radarKernels().rangeFilter(*filterPlan_)),
      doppler_(plan.usesBank() ? backend.radarKernels().dopplerBank(*filterPlan_)
                               : backend.radarKernels().dopplerFft(*filterPlan_)),
      detector_(backend.radarKernels().detector(plan)),
      batch_(batchOf(*filterPlan_, backend, mostStreams / parts)),
      profiles_(backend.allocate<Complex>(plan.profileSize() * plan.range.count() * batch_)),
      powers_(
          backend.allocate<float>(plan.mapSize() * plan.hypotheses() * mostStreams / plan.looks)) {
    if (parts > 1) {
        partPowers_ = backend.allocate<float>(powers_.size());
    }
    if (keepsLevels) {
        levels_ = backend.allocate<float>(powers_.size());
    }
}

void Chain::filter(const Complex* samples, int streams, int part, const std::stop_token& stop) {
    const ChainPlan& plan = *filterPlan_;
    float* maps = (part == 0 ? powers_ : partPowers_).data();
    const auto throwIfStopped = [&] {
        if (stop.stop_requested() && backend_->sharesHostMemory()) {
            throw Cancelled();
        }
    };
    throwIfStopped();
    for (int first = 0; first < streams; first += batch_) {
        const int count = std::min(batch_, streams - first);
        range_->apply(samples + first * plan.samplesPerStream(), count, profiles_.data());
        for (int pass = 1; pass <= plan.cancellerOrder; ++pass) {
            backend_->radarKernels().cancel(plan, profiles_.data(), count * plan.range.count(),
                                            plan.pulses - pass);
        }
        throwIfStopped();
        doppler_->apply(profiles_.data(), count,
                        maps + plan.mapSize() * plan.hypotheses() * (first / plan.looks));
        throwIfStopped();
    }
    maps_ = streams / plan.looks * plan.hypotheses();
    if (part > 0) {
        backend_->radarKernels().blend(partPowers_.data(), powers_.size(),
                                       1 / static_cast<float>(part + 1), powers_.data());
    }
}

std::vector<Cell> Chain::detect() {
    std::vector<Cell> crossings = detector_->detect(powers_.data(), maps_, levels_.data());
    std::ranges::sort(crossings);
    return crossings;
}

std::vector<float> Chain::powers(std::span<const Cell> cells) const {
    constexpr Step none;
    return powers(cells, {&none, 1});
}

std::vector<float> Chain::powers(std::span<const Cell> cells, std::span<const Step> steps) const {
    return backend_->radarKernels().gather(*plan_, powers_.data(), cells, steps);
}

std::vector<float> Chain::levels(int map) const {
    std::vector<float> values(plan_->mapSize());
    backend_->copy(values.data(), levels_.data() + map * plan_->mapSize(), values.size());
    const std::ptrdiff_t ranges = plan_->ranges;
    for (std::ptrdiff_t row = 1; ranges < plan_->stride() && row < plan_->dopplers; ++row) {
        const auto from = values.begin() + row * plan_->stride();
        std::copy(from, from + ranges, values.begin() + row * ranges);
    }
    values.resize(ranges * plan_->dopplers);
    return values;
}

std::shared_ptr<const Raster> Chain::snapshot(int map, RasterInfo info) const {
    return backend_->radarKernels().snapshot(*plan_, powers_.data() + map * plan_->mapSize(),
                                             std::move(info));
}

} // namespace cw::radar
