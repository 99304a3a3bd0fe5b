#pragma once

// The radar's shared per-sample maths, for one CUDA thread.

#include "core/radar/engine/chain_plan.hpp"
#include "gpu/thread_lanes.cuh"

namespace cw::gpu {

#include "core/radar/engine/cfar-inl.hpp"
#include "core/radar/engine/fft-inl.hpp"

/// What passes through cuFFT at a time, in samples: 32 MiB, which a large card's cache holds.
inline constexpr std::size_t mostScratchSamples = std::size_t{1} << 22;

__device__ inline Value unpack(float2 value) {
    return {value.x, value.y};
}

/// Multiplies values[k] by exp(j 2 pi k turns). Products are cheaper than a table's loads.
template <std::size_t N>
__device__ __forceinline__ void twiddle(std::array<Value, N>& values, float turns) {
    std::array<Value, N> powers;
    sincospif(2 * turns, &powers[1].im, &powers[1].re);
#pragma unroll
    for (std::size_t k = 1; k < N; ++k) {
        if (k > 1) {
            powers[k] = times(powers[k / 2], powers[k - k / 2]);
        }
        values[k] = times(values[k], powers[k]);
    }
}

} // namespace cw::gpu
