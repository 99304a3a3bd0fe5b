#include "gpu/radar_kernels.cuh"

#include "core/radar/echo/receiver_plan.hpp"
#include "gpu/device_raster.cuh"
#include "gpu/radar_unpacker.cuh"

namespace cw::gpu {
namespace {

using radar::Cell;
using radar::ChainPlan;

constexpr int threads = 256;

__device__ std::size_t threadIndex() {
    return static_cast<std::size_t>(blockIdx.x) * threads + threadIdx.x;
}

/// A thread takes one range of one set of profiles.
__global__ void cancelPulses(float2* profiles, std::size_t columns, std::size_t stride, int pulses,
                             int kept) {
    const std::size_t i = threadIndex();
    if (i >= columns) {
        return;
    }
    float2* column = profiles + i / stride * pulses * stride + i % stride;
    float2 present = column[0];
#pragma unroll 8
    for (int q = 0; q < kept; ++q) {
        const float2 next = __ldcg(column + (q + 1) * stride);
        column[q * stride] = {present.x - next.x, present.y - next.y};
        present = next;
    }
    column[kept * stride] = {0, 0};
}

__global__ void blendCells(const float* powers, std::size_t count, float share, float* mean) {
    if (const std::size_t i = threadIndex(); i < count) {
        mean[i] += share * (powers[i] - mean[i]);
    }
}

__global__ void gatherCells(const float* maps, radar::MapGrid grid, const Cell* cells,
                            const radar::Step* steps, std::size_t stepCount, std::size_t count,
                            float* powers) {
    if (const std::size_t i = threadIndex(); i < count) {
        powers[i] = grid.powerAt(maps, cells[i / stepCount], steps[i % stepCount]);
    }
}

__global__ void takeRoots(const float* map, int ranges, int stride, std::size_t count,
                          float2* amplitudes) {
    if (const std::size_t i = threadIndex(); i < count) {
        amplitudes[i] = {sqrtf(map[i / ranges * stride + i % ranges]), 0};
    }
}

class RadarKernels final : public radar::Kernels {
public:
    explicit RadarKernels(Device& device) : device_(device) {}

    std::unique_ptr<radar::Receiver> receiver(const radar::ReceiverPlan& plan) override {
        return makeReceiver(plan, device_);
    }
    std::unique_ptr<radar::RangeFilter> rangeFilter(const ChainPlan& plan) override {
        return makeRangeFilter(plan, device_);
    }
    std::unique_ptr<radar::DopplerFilter> dopplerFft(const ChainPlan& plan) override {
        return makeDopplerFft(plan, device_);
    }
    std::unique_ptr<radar::DopplerFilter> dopplerBank(const ChainPlan& plan) override {
        return makeDopplerBank(plan, device_);
    }
    std::unique_ptr<radar::Detector> detector(const ChainPlan& plan) override {
        return makeDetector(plan, device_);
    }

    bool unpack(const radar::Packing& packing, const char* bytes, Complex* samples) override {
        return gpu::unpack(packing, bytes, samples, device_);
    }

    void cancel(const ChainPlan& plan, Complex* profiles, int count, int kept) override {
        const std::size_t columns = static_cast<std::size_t>(count) * plan.stride();
        device_.launch("cancelling clutter", cancelPulses, blocksFor(columns, threads), threads, 0,
                       asFloat2(profiles), columns, plan.stride(), plan.pulses, kept);
    }

    void blend(const float* powers, std::size_t count, float share, float* mean) override {
        device_.launch("averaging maps", blendCells, blocksFor(count, threads), threads, 0, powers,
                       count, share, mean);
    }

    std::vector<float> gather(const ChainPlan& plan, const float* maps, std::span<const Cell> cells,
                              std::span<const radar::Step> steps) override {
        std::vector<float> powers(cells.size() * steps.size());
        if (!powers.empty()) {
            const Buffer<Cell> places = device_.upload(cells);
            const Buffer<radar::Step> moves = device_.upload(steps);
            const Buffer<float> found = device_.allocate<float>(powers.size());
            device_.launch("reading cells", gatherCells, blocksFor(powers.size(), threads), threads,
                           0, maps, radar::MapGrid(plan), places.data(), moves.data(), steps.size(),
                           powers.size(), found.data());
            device_.copy(powers.data(), found.data(), powers.size() * sizeof(float));
        }
        return powers;
    }

    std::shared_ptr<const Raster> snapshot(const ChainPlan& plan, const float* map,
                                           RasterInfo info) override {
        const Buffer<Complex> amplitudes =
            device_.allocate<Complex>(static_cast<std::size_t>(plan.dopplers) * plan.ranges);
        device_.launch("taking amplitudes", takeRoots, blocksFor(amplitudes.size(), threads),
                       threads, 0, map, plan.ranges, plan.stride(), amplitudes.size(),
                       asFloat2(amplitudes.data()));
        return gpu::snapshot(device_, std::move(info), amplitudes.data(), 1, 1);
    }

private:
    Device& device_;
};

} // namespace

std::unique_ptr<radar::Kernels> makeRadarKernels(Device& device) {
    return std::make_unique<RadarKernels>(device);
}

} // namespace cw::gpu
