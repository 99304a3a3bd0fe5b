#include "core/burst/detection/gather_kernel.hpp"
#include "gpu/burst_kernels.cuh"

#include <cuda_fp16.h>

#include <algorithm>
#include <vector>

namespace cw::gpu {
namespace {

using burst::GatherBlock;
using burst::GatherJob;

constexpr int threads = 256;

/// How many neighbouring threads share a cell, so that they read neighbouring samples.
__host__ __device__ int teamFor(int samplesPerColumn) {
    int team = 1;
    while (2 * team <= samplesPerColumn && team < warpLanes) {
        team *= 2;
    }
    return samplesPerColumn >= 4 * threads ? threads : team;
}

/// One thread's share of a cell: its sum and its count.
__device__ float2 shareOf(const GatherBlock& block, const GatherJob& job, int row, int column,
                          int member, int team) {
    const int binned = job.request.samplesPerColumn;
    float2 share{0, 0};
    const int endChannel = job.endChannel(block, row);
    for (int channel = row * job.request.channelsPerRow; channel < endChannel; ++channel) {
        const std::int64_t first = job.origin(block, channel) + std::int64_t{column} * binned;
        if (first >= block.samples || first + binned <= 0) {
            continue;
        }
        const int end =
            first + binned < block.samples ? static_cast<int>(first + binned) : block.samples;
#pragma unroll 4
        for (int sample = (first > 0 ? static_cast<int>(first) : 0) + member; sample < end;
             sample += team) {
            const float value =
                __half2float(*reinterpret_cast<const __half*>(block.rows.at(channel, sample)));
            share.x += value;
            share.y += value != 0 ? 1.0F : 0.0F;
        }
    }
    return share;
}

/// The sum over a team, for its first member. All threads of the block call it.
__device__ float2 teamSum(float2 share, int team) {
    for (int step = (team < warpLanes ? team : warpLanes) / 2; step > 0; step /= 2) {
        share.x += __shfl_down_sync(0xffffffff, share.x, step);
        share.y += __shfl_down_sync(0xffffffff, share.y, step);
    }
    if (team == threads) {
        __shared__ float2 ofWarps[threads / warpLanes];
        if (threadIdx.x % warpLanes == 0) {
            ofWarps[threadIdx.x / warpLanes] = share;
        }
        __syncthreads();
        for (int warp = 1; warp < threads / warpLanes; ++warp) {
            share.x += ofWarps[warp].x;
            share.y += ofWarps[warp].y;
        }
        __syncthreads();
    }
    return share;
}

/// The grid's x is the row, y the job, and z takes turns at the columns that the block touches.
__global__ void gatherRows(GatherBlock block, const GatherJob* __restrict__ jobs) {
    const GatherJob job = jobs[blockIdx.y];
    const int row = static_cast<int>(blockIdx.x);
    if (row >= job.rows) {
        return;
    }
    const burst::SampleRange touched = job.touched(block, row);
    if (touched.first >= touched.end) {
        return;
    }
    const int binned = job.request.samplesPerColumn;
    const int team = teamFor(binned);
    const int teams = threads / team;
    const int member = static_cast<int>(threadIdx.x) % team;
    const int endColumn = static_cast<int>((touched.end - 1) / binned) + 1;
    for (int first = static_cast<int>(touched.first / binned + blockIdx.z * teams);
         first < endColumn; first += static_cast<int>(gridDim.z) * teams) {
        const int column = first + static_cast<int>(threadIdx.x) / team;
        const bool exists = column < endColumn;
        const float2 cell =
            teamSum(exists ? shareOf(block, job, row, column, member, team) : float2{0, 0}, team);
        if (exists && member == 0) {
            const std::size_t place = static_cast<std::size_t>(row) * job.request.columns + column;
            job.sums[place] += cell.x;
            job.counts[place] += cell.y;
        }
    }
}

class GatherKernel final : public burst::GatherKernel {
public:
    explicit GatherKernel(Device& device) : device_(&device) {}

    void clear(float* cells, std::size_t count) override { device_->clear(cells, count); }

    void add(const GatherBlock& block, std::span<const GatherJob> jobs) override {
        // A launch is as tall as its tallest job, so like ones go together.
        std::vector<GatherJob> sorted(jobs.begin(), jobs.end());
        std::ranges::sort(sorted, std::greater(), &GatherJob::rows);
        const Buffer<GatherJob> onDevice = device_->upload(sorted);
        constexpr std::size_t mostJobs = 65535;
        constexpr std::size_t enoughBlocks = 8192;
        for (std::size_t first = 0, end = 0; first < sorted.size(); first = end) {
            const int rows = sorted[first].rows;
            std::size_t turns = 1;
            for (; end < sorted.size() && end - first < mostJobs && 2 * sorted[end].rows > rows;
                 ++end) {
                const burst::CutoutRequest& request = sorted[end].request;
                const int columns =
                    std::min(request.columns, block.samples / request.samplesPerColumn + 2);
                turns = std::max<std::size_t>(
                    turns, divideUp(columns, threads / teamFor(request.samplesPerColumn)));
            }
            turns = std::min(turns, divideUp(enoughBlocks, rows * (end - first)));
            const dim3 blocks(rows, static_cast<unsigned>(end - first),
                              static_cast<unsigned>(turns));
            device_->launch("gathering cut-outs", gatherRows, blocks, threads, 0, block,
                            onDevice.data() + first);
        }
    }

private:
    Device* device_;
};

} // namespace

std::unique_ptr<burst::GatherKernel> makeGatherKernel(Device& device) {
    return std::make_unique<GatherKernel>(device);
}

} // namespace cw::gpu
