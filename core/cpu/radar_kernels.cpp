#include "core/cpu/radar_kernels.hpp"

#include "core/cpu/radar_unpacker.hpp"
#include "core/cpu/workers.hpp"
#include "core/radar/echo/receiver_plan.hpp"

#include <algorithm>

namespace cw::cpu {
namespace {

using radar::ChainPlan;

/// Every row's length is a multiple of this. A fixed count lets the compiler use vectors.
constexpr int strip = 32;

void subtractStrip(Complex* __restrict from, const Complex* __restrict less) {
    for (int r = 0; r < strip; ++r) {
        from[r] -= less[r];
    }
}

void blendStrip(float* __restrict mean, const float* __restrict powers, float share) {
    for (int r = 0; r < strip; ++r) {
        mean[r] += share * (powers[r] - mean[r]);
    }
}

class RadarKernels final : public radar::Kernels {
public:
    explicit RadarKernels(tbb::task_arena& arena) : arena_(arena), workers_(arena, 0) {}

    std::unique_ptr<radar::Receiver> receiver(const radar::ReceiverPlan& plan) override {
        return makeReceiver(plan, arena_);
    }
    std::unique_ptr<radar::RangeFilter> rangeFilter(const ChainPlan& plan) override {
        return makeRangeFilter(plan, arena_);
    }
    std::unique_ptr<radar::DopplerFilter> dopplerFft(const ChainPlan& plan) override {
        return makeDopplerFft(plan, arena_);
    }
    std::unique_ptr<radar::DopplerFilter> dopplerBank(const ChainPlan& plan) override {
        return makeDopplerBank(plan, arena_);
    }
    std::unique_ptr<radar::Detector> detector(const ChainPlan& plan) override {
        return makeDetector(plan, arena_);
    }

    bool unpack(const radar::Packing& packing, const char* bytes, Complex* samples) override {
        return cpu::unpack(packing, bytes, samples, arena_);
    }

    void cancel(const ChainPlan& plan, Complex* profiles, int count, int kept) override {
        constexpr std::ptrdiff_t mostColumns = 1024;
        const std::ptrdiff_t stride = plan.stride();
        const std::ptrdiff_t parts = divideUp(stride, mostColumns);
        const double cycles = 1.0 * plan.pulses * std::min<int>(plan.stride(), mostColumns);
        workers_.run(count * parts, cycles, [&](std::ptrdiff_t task, float* /*scratch*/) {
            const std::ptrdiff_t first = task % parts * mostColumns;
            const std::ptrdiff_t columns = std::min(mostColumns, stride - first);
            Complex* row = profiles + task / parts * plan.profileSize() + first;
            for (int pulse = 0; pulse < kept; ++pulse, row += stride) {
                for (std::ptrdiff_t r = 0; r < columns; r += strip) {
                    subtractStrip(row + r, row + stride + r);
                }
            }
            std::fill_n(row, columns, Complex{});
        });
    }

    void blend(const float* powers, std::size_t count, float share, float* mean) override {
        for (std::size_t first = 0; first < count; first += strip) {
            blendStrip(mean + first, powers + first, share);
        }
    }

    std::vector<float> gather(const ChainPlan& plan, const float* maps,
                              std::span<const radar::Cell> cells,
                              std::span<const radar::Step> steps) override {
        std::vector<float> powers(cells.size() * steps.size());
        const std::size_t share = 4096 / (steps.size() + 1) + 1;
        const auto tasks = static_cast<std::ptrdiff_t>(divideUp(cells.size(), share));
        workers_.run(tasks, 2e4, [&](std::ptrdiff_t task, float* /*scratch*/) {
            const radar::MapGrid grid(plan);
            const std::size_t first = task * share;
            float* out = &powers[first * steps.size()];
            for (const radar::Cell cell :
                 cells.subspan(first, std::min(share, cells.size() - first))) {
                for (const radar::Step step : steps) {
                    *out++ = grid.powerAt(maps, cell, step);
                }
            }
        });
        return powers;
    }

    std::shared_ptr<const Raster> snapshot(const ChainPlan& plan, const float* map,
                                           RasterInfo info) override {
        std::vector<Complex> amplitudes(std::size_t{1} * plan.dopplers * plan.ranges);
        auto out = amplitudes.begin();
        for (const float* row = map; row < map + plan.mapSize(); row += plan.stride()) {
            out = std::transform(row, row + plan.ranges, out,
                                 [](float power) { return std::sqrt(power); });
        }
        return std::make_shared<HostRaster>(std::move(info), std::move(amplitudes));
    }

private:
    tbb::task_arena& arena_;
    Workers workers_;
};

} // namespace

std::unique_ptr<radar::Kernels> makeRadarKernels(tbb::task_arena& arena) {
    return std::make_unique<RadarKernels>(arena);
}

} // namespace cw::cpu
