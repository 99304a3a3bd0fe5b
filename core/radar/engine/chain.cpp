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

} // namespace

std::size_t Chain::bytesPerStream(const ChainPlan& plan, bool keepsLevels) {
    const std::size_t mapBytes = plan.hypotheses() * plan.mapSize() * sizeof(float);
    return profileBytes(plan) + (keepsLevels ? 2 : 1) * mapBytes / plan.looks;
}

std::size_t Chain::fixedBytes(const ChainPlan& plan) {
    const std::size_t weights =
        plan.bank.groups.size() * plan.dopplers * plan.pulses * plan.bank.taps;
    return 2 * (weights + plan.range.filters.size()) * sizeof(Complex);
}

Chain::Chain(const ChainPlan& plan, Backend& backend, int mostStreams, bool keepsLevels)
    : plan_(&plan), backend_(&backend), range_(backend.radarKernels().rangeFilter(plan)),
      doppler_(plan.usesBank() ? backend.radarKernels().dopplerBank(plan)
                               : backend.radarKernels().dopplerFft(plan)),
      detector_(backend.radarKernels().detector(plan)), batch_(batchOf(plan, backend, mostStreams)),
      profiles_(backend.allocate<Complex>(plan.profileSize() * plan.range.count() * batch_)),
      powers_(
          backend.allocate<float>(plan.mapSize() * plan.hypotheses() * mostStreams / plan.looks)) {
    if (keepsLevels) {
        levels_ = backend.allocate<float>(powers_.size());
    }
}

std::vector<Cell> Chain::process(const Complex* samples, int streams, const std::stop_token& stop) {
    const ChainPlan& plan = *plan_;
    const auto throwIfStopped = [&] {
        if (stop.stop_requested() && backend_->sharesHostMemory()) {
            throw Cancelled();
        }
    };
    for (int first = 0; first < streams; first += batch_) {
        const int count = std::min(batch_, streams - first);
        throwIfStopped();
        range_->apply(samples + first * plan.samplesPerStream(), count, profiles_.data());
        for (int pass = 1; pass <= plan.cancellerOrder; ++pass) {
            backend_->radarKernels().cancel(plan, profiles_.data(), count * plan.range.count(),
                                            plan.pulses - pass);
        }
        throwIfStopped();
        doppler_->apply(profiles_.data(), count,
                        powers_.data() + plan.mapSize() * plan.hypotheses() * (first / plan.looks));
    }
    throwIfStopped();
    maps_ = streams / plan.looks * plan.hypotheses();
    return detect();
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
