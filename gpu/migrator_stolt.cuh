#pragma once

// Omega-k's transform in depth, and what it shares with the other passes.

#include "core/sar/omegak/rows.hpp"
#include "gpu/device.cuh"
#include "gpu/thread_lanes.cuh"

namespace cw::gpu {

void migrateRows(Device& device, const sar::Stolt& stolt, sar::RowRange rows);

__device__ inline float2* pairs(Complex* values) {
    return reinterpret_cast<float2*>(values);
}

/// Through the ordinary cache, since sheets are overwritten in place.
__device__ inline Value valueAt(const Complex* from) {
    const float2 value = *reinterpret_cast<const float2*>(from);
    return {value.x, value.y};
}

/// Gives `work` scratch for as many rows at a time as the cache holds.
template <class Work>
void inBatches(Device& device, std::size_t rows, std::size_t size, std::size_t multiple,
               const Work& work) {
    std::size_t most = std::max<std::size_t>(sar::mostMigrationScratch / size, 1);
    most = std::min(rows, most < multiple ? most : most / multiple * multiple);
    const Buffer<Complex> scratch = device.allocate<Complex>(most * size);
    for (std::size_t first = 0; first < rows; first += most) {
        work(first, static_cast<int>(std::min(most, rows - first)), scratch.data());
    }
}

} // namespace cw::gpu
