#include "gpu/radar_unpacker.cuh"

#include <algorithm>

namespace cw::gpu {
namespace {

constexpr int threads = 256;
constexpr int samplesPerThread = 8;

/// Each block takes a stretch of one row. Even where the loads are scattered, as for an array in
/// Fortran's order, this is much faster than the upload before it.
template <class Stored>
__global__ void unpackRows(radar::Packing packing, const char* __restrict__ bytes,
                           float2* __restrict__ samples, int* faulty) {
    const int row = static_cast<int>(blockIdx.x);
    const std::ptrdiff_t first = packing.partOf(row, 0);
    float2* out = samples + std::ptrdiff_t{row} * packing.samples;
    for (int i = static_cast<int>(blockIdx.y * blockDim.x + threadIdx.x); i < packing.samples;
         i += static_cast<int>(gridDim.y * blockDim.x)) {
        const float2 sample = Stored::template sample<float2>(bytes, first + packing.withinPulse(i),
                                                              packing.conversion);
        out[i] = sample;
        if (!radar::isUsable(sample.x) || !radar::isUsable(sample.y)) {
            *faulty = 1;
        }
    }
}

} // namespace

bool unpack(const radar::Packing& packing, const char* bytes, Complex* samples, Device& device) {
    using Kernel = void (*)(radar::Packing, const char*, float2*, int*);
    Kernel kernel = nullptr;
    visitPart(packing.conversion.format, [&](auto part) { kernel = unpackRows<decltype(part)>; });
    const Buffer<int> faulty = device.allocate<int>(1);
    device.clear(faulty.data(), 1);
    const dim3 blocks(packing.rows(), blocksFor(packing.samples, threads * samplesPerThread));
    device.launch("converting samples", kernel, blocks,
                  std::min(threads, roundUp(packing.samples, warpLanes)), 0, packing, bytes,
                  asFloat2(samples), faulty.data());
    int found = 0;
    if (packing.needsChecking()) {
        device.copy(&found, faulty.data(), sizeof found);
    }
    return found == 0;
}

} // namespace cw::gpu
