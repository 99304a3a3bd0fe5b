// A warp searches one tile of one trial, with a cell in each lane. It first screens all boxcars in
// half precision, in registers. Only those that come near the threshold are worked out in float.

#include "gpu/burst_stages.cuh"

#include <cuda_fp16.h>

#include <bit>

namespace cw::gpu {
namespace {

using namespace burst;

static_assert(tileCells == warpLanes);
constexpr int warps = 4;
constexpr int vectorSamples = sizeof(uint4) / sizeof(Half);
constexpr int cellVectors = cellSamples / vectorSamples;
/// The extra vector spreads the lanes' cells over the banks.
using StagedCell = uint4[cellVectors + 1];
constexpr int pastPairs = widestBoxcar / 2;
constexpr int pairs = pastPairs + cellSamples / 2;

__device__ half2 larger(half2 a, half2 b) {
#if __CUDA_ARCH__ >= 800
    return __hmax2(a, b);
#else
    return __floats2half2_rn(fmaxf(__low2float(a), __low2float(b)),
                             fmaxf(__high2float(a), __high2float(b)));
#endif
}

struct Screen {
    /// The largest sum of each boxcar that ends in the lane's cell.
    half2 top[boxcarCount];
    float cellSum;
};

/// Doubles the boxcars of `Width` in place, from the last to the first, and goes on to the widest.
template <int Width>
__device__ __forceinline__ void widen(half2 (&sums)[pairs], Screen& found) {
    constexpr int boxcar = 2 * std::countr_zero(unsigned{Width}) + 1;
#pragma unroll
    for (int i = pairs - 1; i >= Width; --i) {
        const auto note = [&](half2& top, half2 sum) {
            if (i >= pastPairs) {
                top = i == pairs - 1 ? sum : larger(top, sum);
            }
        };
        if constexpr (Width == 1) {
            note(found.top[0], sums[i]);
            sums[i] += __halves2half2(__high2half(sums[i - 1]), __low2half(sums[i]));
        } else {
            sums[i] += sums[i - Width / 2];
        }
        note(found.top[boxcar], sums[i]);
        note(found.top[boxcar + 1], sums[i] + sums[i - Width]);
    }
    if constexpr (3 * Width < widestBoxcar) {
        widen<2 * Width>(sums, found);
    }
}

__device__ Screen screen(const StagedCell* own) {
    half2 sums[pairs];
#pragma unroll
    for (int i = 0; i < pairs / 4; ++i) {
        const int vector = i - pastPairs / 4;
        const uint4 four = vector < 0 ? own[-1][vector + cellVectors] : own[0][vector];
        sums[4 * i] = reinterpret_cast<const half2&>(four.x);
        sums[4 * i + 1] = reinterpret_cast<const half2&>(four.y);
        sums[4 * i + 2] = reinterpret_cast<const half2&>(four.z);
        sums[4 * i + 3] = reinterpret_cast<const half2&>(four.w);
    }
    Screen found;
    widen<1>(sums, found);
    found.cellSum = __high2float(sums[pairs - 1]) + __high2float(sums[pairs - 1 - cellSamples / 4]);
    return found;
}

__device__ float baselineOfTile(const Trial& trial, float cellSum, bool isUsable, int cells) {
    const float own =
        isUsable ? significantPart(cellSum / cellSamples, baselineError(trial, cells)) : NAN;
    if (2 * max(__popc(__ballot_sync(~0U, own > 0)), __popc(__ballot_sync(~0U, own < 0))) < cells) {
        return 0;
    }
    const int lane = threadIdx.x % warpLanes;
    int rank = 0;
    for (int other = 0; other < warpLanes; ++other) {
        const float theirs = __shfl_sync(~0U, own, other);
        rank += theirs < own || (theirs == own && other < lane);
    }
    return warpSum(isUsable && rank == cells / 2 ? own : 0);
}

/// Calls `use(sample, sum)` for each boxcar that ends in the lane's cell.
template <class Use>
__device__ void slide(const StagedCell* own, int width, const Use& use) {
    const auto* present = reinterpret_cast<const half*>(own);
    const half* past = reinterpret_cast<const half*>(own - 1) + cellSamples;
    float sum = 0;
    for (int i = -width; i < 0; ++i) {
        sum += __half2float(past[i]);
    }
#pragma unroll 4
    for (int i = 0; i < cellSamples; ++i) {
        sum += __half2float(present[i]) - __half2float((i < width ? past : present)[i - width]);
        use(i, sum);
    }
}

/// The lane's best among the boxcars in the bits of `near`.
__device__ __noinline__ Peak measure(const Trial& trial, const StagedCell* own, unsigned near,
                                     float baseline, bool isUsable, int cells) {
    Peak best;
    for (; near != 0; near &= near - 1) {
        const int boxcar = __ffs(near) - 1;
        const int width = boxcarWidth(boxcar);
        const float noise = trial.noise[boxcar];
        const float level = baseline * static_cast<float>(width);
        float top = -HUGE_VALF;
        int end = 0;
        const float scale = noise * excessNoise(trial, boxcar, cells, [&](float floor) {
                                float squares = 0;
                                slide(own, width, [&](int i, float sum) {
                                    const float below = fminf(fmaxf(sum - level, floor * noise), 0);
                                    squares += below * below;
                                    end = sum > top ? i : end;
                                    top = fmaxf(top, sum);
                                });
                                return warpSum(isUsable ? squares : 0) / (noise * noise);
                            });
        if (const float snr = (top - level) / scale; isUsable && snr > best.snr) {
            best = {.snr = snr, .boxcar = boxcar, .end = end};
        }
    }
    return best;
}

__global__ void __launch_bounds__(warps* warpLanes, 5)
    searchBoxcars(const PlacedTrial* trials, int count, const Half* memory, Stretch stretch,
                  float threshold, PeakList found) {
    __shared__ StagedCell staged[warps][tileCells + 1];
    const int lane = threadIdx.x % warpLanes;
    const int warp = threadIdx.x / warpLanes;
    const int tiles = stretch.count / tileSamples;
    const unsigned job = blockIdx.x * warps + warp;
    const int index = static_cast<int>(job / tiles);
    if (index >= count) {
        return;
    }
    const std::int64_t start = stretch.first + job % tiles * tileSamples;
    const Trial& trial = trials[index].trial;
    const Cells cells(trial, start);
    if (cells.count() <= 0) {
        return;
    }
    const Ring ring = trials[index].ring;
    const int first = ring.placeOf(start - cellSamples);
#pragma unroll
    for (int round = 0; round <= cellVectors; ++round) {
        if (const int i = round * warpLanes + lane; i < (tileCells + 1) * cellVectors) {
            const int place = first + i * vectorSamples;
            staged[warp][i / cellVectors][i % cellVectors] = __ldcs(reinterpret_cast<const uint4*>(
                memory + ring.start + (place < ring.length ? place : place - ring.length)));
        }
    }
    __syncwarp();

    const StagedCell* own = &staged[warp][lane + 1];
    const bool isUsable = lane >= cells.first && lane < cells.end;
    const Screen screened = screen(own);
    const float baseline = baselineOfTile(trial, screened.cellSum, isUsable, cells.count());
    unsigned near = 0;
#pragma unroll
    for (int boxcar = 0; boxcar < boxcarCount; ++boxcar) {
        const float top =
            fmaxf(__low2float(screened.top[boxcar]), __high2float(screened.top[boxcar]));
        const float noise = trial.noise[boxcar];
        // Far more than half precision can have lost.
        const float most = top + 0.01F * fabsf(top) - baseline * boxcarWidth(boxcar);
        near |= __any_sync(~0U, isUsable && noise > 0 && most >= threshold * noise) << boxcar;
    }
    if (near != 0) {
        const Peak best = measure(trial, own, near, baseline, isUsable, cells.count());
        if (best.snr >= threshold && best.snr > 0) {
            found.peaks[atomicAdd(found.count, 1)] = {best.snr, stretch.level, index, best.boxcar,
                                                      start + lane * cellSamples + best.end};
        }
    }
}

} // namespace

void searchTiles(const Buffer<PlacedTrial>& trials, const Half* memory, const Stretch& stretch,
                 float threshold, PeakList found, const Device& device) {
    device.launch("searching boxcars", searchBoxcars,
                  blocksFor(trials.size() * (stretch.count / tileSamples), warps),
                  warps * warpLanes, 0, trials.data(), static_cast<int>(trials.size()), memory,
                  stretch, threshold, found);
}

} // namespace cw::gpu
