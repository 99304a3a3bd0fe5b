#include "gpu/migrator_stolt.cuh"
#include "gpu/radar_lanes.cuh"

#include <bit>
#include <climits>

namespace cw::gpu {
namespace {

constexpr int mostThreads = 512;
/// Somewhat under two to a thread, so that their cells are also a whole number of rounds.
constexpr int stagedSamples = 992;
constexpr int radixBits = 4;
constexpr int radix = 1 << radixBits;

/// A row's cells, in a row of scratch for cuFFT.
struct ScratchGrid {
    __device__ float2& operator[](int cell) const { return cells[cell]; }

    float2* cells;
};

/// The same in shared memory, with gaps so that no stride of a transform has bank conflicts.
struct SharedGrid {
    /// It adds up over numbers that have no bits in common.
    __host__ __device__ static int placeOf(int cell) {
        return cell + (cell >> radixBits) + (cell >> (2 * radixBits));
    }
    __device__ float2& operator[](int cell) const { return cells[placeOf(cell)]; }

    float2* cells;
};

/// Samples on their way to a grid. Their cells ascend, so each cell can gather its own.
struct Staging {
    __device__ void stage(const sar::Stolt& stolt, const sar::StoltRow& row, int sample, int i) {
        const Value value = valueAt(row.values + sample);
        const Landing<double> exact =
            landingOf(stolt, row.lateralSquared, static_cast<double>(sample));
        const Landing<float> landing{static_cast<float>(exact.depthWavenumber), 0,
                                     static_cast<float>(exact.fraction),
                                     static_cast<float>(exact.turns)};
        cells[i] = static_cast<int>(exact.cell);
        // The kernel is even, so taps at opposite ends share their terms but for the sign.
        const float x = landing.fraction;
#pragma unroll
        for (int tap = 0; tap < sar::spreadTaps / 2; ++tap) {
            const auto& terms = stolt.taps[tap];
            float even = terms[sar::spreadTerms - 2];
            float odd = terms[sar::spreadTerms - 1];
#pragma unroll
            for (int term = sar::spreadTerms - 4; term >= 0; term -= 2) {
                even = fmaf(even, x * x, terms[term]);
                odd = fmaf(odd, x * x, terms[term + 1]);
            }
            weights[tap][i] = fmaf(odd, x, even);
            weights[sar::spreadTaps - 1 - tap][i] = fmaf(odd, -x, even);
        }
        values[i] = pack(times(
            value, matchedFilter(stolt, row.ku, row.kv, landing, static_cast<float>(sample))));
    }

    /// Adds what the samples give a cell and the next, searching from sample `i`. After the samples
    /// comes a cell that is larger than any.
    __device__ void gather(int i, int cell, float2& even, float2& odd) const {
        while (i > 0 && cells[i - 1] > cell - sar::spreadTaps) {
            --i;
        }
        while (cells[i] <= cell - sar::spreadTaps) {
            ++i;
        }
        for (int tap = cell - cells[i]; tap >= -1; tap = cell - cells[++i]) {
            const float2 value = values[i];
            const float first = tap >= 0 ? weights[tap][i] : 0;
            const float second = tap + 1 < sar::spreadTaps ? weights[tap + 1][i] : 0;
            even = {fmaf(value.x, first, even.x), fmaf(value.y, first, even.y)};
            odd = {fmaf(value.x, second, odd.x), fmaf(value.y, second, odd.y)};
        }
    }

    float2 values[stagedSamples];
    float weights[sar::spreadTaps][stagedSamples];
    int cells[stagedSamples + 1];
};

/// Landing in reverse, in float: about the first sample that reaches a cell.
class FirstSample {
public:
    __device__ FirstSample(const sar::Stolt& stolt, const sar::StoltRow& row)
        : perCell_(static_cast<float>(1 / (stolt.cellsPerWavenumber * stolt.wavenumber.step))),
          atZero_(static_cast<float>(0.5 - sar::spreadTaps - stolt.cellOffset) * perCell_),
          lateralSquared_(static_cast<float>(row.lateralSquared /
                                             (stolt.wavenumber.step * stolt.wavenumber.step))),
          lowest_(static_cast<float>(stolt.wavenumber.start / stolt.wavenumber.step - 1)) {}

    __device__ int operator()(int cell) const {
        const float depth = fmaxf(fmaf(static_cast<float>(cell), perCell_, atZero_), 0);
        const float square = fmaf(depth, depth, lateralSquared_);
        return static_cast<int>(fmaf(square, rsqrtf(square + 1e-20F), -lowest_));
    }

private:
    // Wavenumbers are in steps of the samples.
    float perCell_;
    float atZero_;
    float lateralSquared_;
    float lowest_;
};

/// A whole block calls it. The samples may run round the grid many times.
template <class Grid>
__device__ __forceinline__ void spreadRow(const sar::Stolt& stolt, const sar::StoltRow& row,
                                          sar::SampleRange samples, Grid grid) {
    __shared__ Staging staging;
    const FirstSample firstSample(stolt, row);
    const auto thread = static_cast<int>(threadIdx.x);
    const auto threads = static_cast<int>(blockDim.x);
    for (int cell = thread; cell < stolt.cells; cell += threads) {
        grid[cell] = {0, 0};
    }
    for (int sample = samples.first; sample < samples.end; sample += stagedSamples) {
        const int count = min(stagedSamples, samples.end - sample);
#pragma unroll 1
        for (int i = thread; i < count; i += threads) {
            if (const int ahead = sample + i + stagedSamples; ahead < samples.end) {
                asm("prefetch.global.L2 [%0];" ::"l"(row.values + ahead));
            }
            staging.stage(stolt, row, sample + i, i);
        }
        if (thread == 0) {
            staging.cells[count] = INT_MAX;
        }
        __syncthreads();
        const int first = staging.cells[0] & ~1;
        const int end = staging.cells[count - 1] + sar::spreadTaps;
        for (int own = first + 2 * thread; own < min(end, first + stolt.cells);
             own += 2 * threads) {
            float2* pair = &grid[own & (stolt.cells - 1)];
            float2 even = pair[0];
            float2 odd = pair[1];
            for (int cell = own; cell < end; cell += stolt.cells) {
                staging.gather(min(max(firstSample(cell), sample) - sample, count), cell, even,
                               odd);
            }
            pair[0] = even;
            pair[1] = odd;
        }
        __syncthreads();
    }
}

/// Splits each inverse transform of Radix * step points into Radix of `step`, in place.
template <int Radix>
__device__ __forceinline__ void split(SharedGrid grid, int cells, int step) {
    const int stride = SharedGrid::placeOf(step);
    for (int own = static_cast<int>(threadIdx.x); own < cells / Radix; own += blockDim.x) {
        const int k = own & (step - 1);
        float2* first = &grid[(own - k) * Radix + k];
        std::array<Value, Radix> values;
#pragma unroll
        for (int i = 0; i < Radix; ++i) {
            values[i] = unpack(first[i * stride]);
        }
        values = smallFft<1>(values);
        if (step > 1) {
            twiddle(values, quotient(static_cast<float>(k), static_cast<float>(Radix * step)));
        }
#pragma unroll
        for (int i = 0; i < Radix; ++i) {
            first[i * stride] = pack(values[i]);
        }
    }
    __syncthreads();
}

/// `valueOf` takes an index of the transform's result.
template <class ValueOf>
__device__ __forceinline__ void keepDepths(const sar::Stolt& stolt, const sar::StoltRow& row,
                                           ValueOf valueOf) {
#pragma unroll 4
    for (int i = static_cast<int>(threadIdx.x); i < stolt.depths; i += blockDim.x) {
        const float2 value = valueOf((i - stolt.depths / 2) & (stolt.cells - 1));
        pairs(row.values)[i] = pack(scaled(unpack(value), __ldg(stolt.gains + i)));
    }
}

/// A block takes a row from frequencies to depths, and its grid never leaves the chip. The first
/// pass has a radix of `firstBits`, from 1 to 4, and the others have all 4.
__global__ __launch_bounds__(mostThreads, 2) void migrateOnChip(const sar::Stolt stolt,
                                                                int firstRow, int firstBits) {
    extern __shared__ float2 shared[];
    const sar::StoltRow row(stolt, firstRow + static_cast<int>(blockIdx.x));
    const sar::SampleRange samples = row.samples(stolt);
    if (samples.first >= samples.end) {
        keepDepths(stolt, row, [](int) { return float2{0, 0}; });
        return;
    }
    const SharedGrid grid{shared};
    spreadRow(stolt, row, samples, grid);
    const int rest = stolt.cells >> firstBits;
    if (firstBits == 1) {
        split<2>(grid, stolt.cells, rest);
    } else if (firstBits == 2) {
        split<4>(grid, stolt.cells, rest);
    } else if (firstBits == 3) {
        split<8>(grid, stolt.cells, rest);
    }
    for (int step = firstBits == radixBits ? rest : rest / radix; step > 0; step /= radix) {
        split<radix>(grid, stolt.cells, step);
    }
    keepDepths(stolt, row, [&](int index) {
        // The passes leave the digits in reverse order. There are at most three after the first.
        const unsigned digits = index >> firstBits;
        const unsigned swapped = (digits & 0x0F0FU) << radixBits | (digits >> radixBits & 0x0F0FU);
        const unsigned reversed = __byte_perm(swapped, 0, 0x4401) * rest >> 16;
        return grid[(index & ((1 << firstBits) - 1)) * rest + static_cast<int>(reversed)];
    });
}

/// These two come before and after cuFFT, for a grid that shared memory cannot hold.
__global__ __launch_bounds__(mostThreads, 2) void spreadRows(const sar::Stolt stolt, int firstRow,
                                                             float2* grids) {
    const sar::StoltRow row(stolt, firstRow + static_cast<int>(blockIdx.x));
    spreadRow(stolt, row, row.samples(stolt),
              ScratchGrid{grids + std::size_t{blockIdx.x} * stolt.cells});
}

__global__ void keepRows(const sar::Stolt stolt, int firstRow, const float2* grids) {
    const float2* grid = grids + std::size_t{blockIdx.x} * stolt.cells;
    keepDepths(stolt, {stolt, firstRow + static_cast<int>(blockIdx.x)},
               [grid](int index) { return __ldg(grid + index); });
}

} // namespace

void migrateRows(Device& device, const sar::Stolt& stolt, sar::RowRange rows) {
    const std::size_t gridBytes = sizeof(float2) * SharedGrid::placeOf(stolt.cells);
    if (gridBytes + sizeof(Staging) + 1024 <= device.properties().sharedMemPerBlockOptin) {
        const int busy = std::max(stolt.cells / radix, static_cast<int>(stolt.wavenumber.count));
        const int bits = std::countr_zero(static_cast<unsigned>(stolt.cells));
        check(cudaFuncSetAttribute(migrateOnChip, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                   static_cast<int>(gridBytes)),
              "reserving shared memory");
        device.launch("migrating rows", migrateOnChip, rows.count,
                      std::min(roundUp(busy, warpLanes), mostThreads), gridBytes, stolt, rows.first,
                      (bits - 1) % radixBits + 1);
        return;
    }
    inBatches(device, rows.count, stolt.cells, 1, [&](std::size_t done, int count, Complex* grids) {
        const int first = rows.first + static_cast<int>(done);
        device.launch("spreading rows", spreadRows, count, mostThreads, 0, stolt, first,
                      asFloat2(grids));
        device.transform(grids, stolt.cells, count, CUFFT_INVERSE);
        device.launch("keeping depths", keepRows, count, mostThreads, 0, stolt, first,
                      asFloat2(grids));
    });
}

} // namespace cw::gpu
