// Neighbouring rows of a stage read nearly the same samples. A block of threads copies those of a
// group of rows to shared memory once, and each warp then sums whole rows, two samples to a lane.

#include "gpu/burst_groups.cuh"
#include "gpu/burst_stages.cuh"

#include <cuda_fp16.h>
#include <cuda_pipeline.h>

#include <algorithm>

namespace cw::gpu {
namespace {

using namespace burst;
using namespace groups;

constexpr int threads = 512;
constexpr int blocksPerProcessor = 2;
constexpr int pairsPerLane = span / (2 * warpLanes);
static_assert(mostStrands + mostRows <= threads);

struct Tables {
    const Group* groups;
    const Strand* strands;
    const Offsets* offsets;
    const Ring* outputs;
    /// The most that a row has.
    int terms;
};

/// A ring, and a place in it.
struct alignas(uint4) Cursor {
    Half* row;
    int place;
    int length;

    __device__ Half* at(int ahead) const {
        const int sum = place + ahead;
        return row + (sum < length ? sum : sum - length);
    }
};

/// A term at an odd offset has its samples in the wrong halves of two words. Such terms are summed
/// as they lie, and the sum is moved by one sample at the end.
__device__ void sumRow(const Offsets& offsets, int terms, const half2* words, Cursor out,
                       half2 gain) {
    const int lane = threadIdx.x % warpLanes;
    half2 even[pairsPerLane]{};
    half2 odd[pairsPerLane + 1]{};
    const auto add = [&](unsigned offset) {
        const half2* from = words + offset / 2;
        if (offset % 2 == 0) {
#pragma unroll
            for (int i = 0; i < pairsPerLane; ++i) {
                even[i] = __hfma2(from[lane + i * warpLanes], gain, even[i]);
            }
        } else if (offset != noTerm) {
#pragma unroll
            for (int i = 0; i < pairsPerLane; ++i) {
                odd[i] = __hfma2(from[lane + i * warpLanes], gain, odd[i]);
            }
            odd[pairsPerLane] = __hfma2(from[span / 2], gain, odd[pairsPerLane]);
        }
    };
    const auto* packed = reinterpret_cast<const uint4*>(&offsets);
#pragma unroll 1
    for (int done = 0; done < terms; done += vectorSamples) {
        const uint4 eight = __ldg(packed++);
        const auto addTwo = [&](unsigned two) {
            if (two % 0x10000 != noTerm) {
                add(two % 0x10000);
                add(two / 0x10000);
            }
        };
        addTwo(eight.x);
        addTwo(eight.y);
        addTwo(eight.z);
        addTwo(eight.w);
    }
#pragma unroll
    for (int i = 0; i < pairsPerLane; ++i) {
        half2 next = odd[i];
        if (lane == 0) {
            next = odd[i + 1];
        }
        next = __shfl_sync(~0U, next, lane + 1);
        __stwb(reinterpret_cast<half2*>(out.at(2 * i * warpLanes)) + lane,
               even[i] + __halves2half2(__high2half(odd[i]), __low2half(next)));
    }
}

__global__ void __launch_bounds__(threads, blocksPerProcessor)
    sumGroups(Tables tables, Half* memory, std::int64_t first, int spans, float gain) {
    extern __shared__ uint4 vectors[];
    __shared__ Cursor sources[mostStrands];
    __shared__ int2 extents[mostStrands];
    __shared__ Cursor outputs[mostRows];
    const Group group = tables.groups[blockIdx.x / spans];
    const std::int64_t start = first + blockIdx.x % spans * span;
    const int thread = static_cast<int>(threadIdx.x);
    if (thread < group.strands) {
        const Strand strand = tables.strands[group.firstStrand + thread];
        sources[thread] = {memory + strand.ring.start, strand.ring.placeOf(start - strand.back),
                           strand.ring.length};
        extents[thread] = {strand.place, strand.count};
    } else if (const int row = thread - mostStrands; row >= 0 && row < group.rows) {
        const Ring ring = tables.outputs[group.firstRow + row];
        outputs[row] = {memory + ring.start, ring.placeOf(start), ring.length};
    }
    __syncthreads();

    constexpr int warps = threads / warpLanes;
    for (int strand = thread / warpLanes; strand < group.strands; strand += warps) {
        const Cursor source = sources[strand];
        const auto [place, count] = extents[strand];
        for (int i = thread % warpLanes * vectorSamples; i < count;
             i += warpLanes * vectorSamples) {
            __pipeline_memcpy_async(vectors + (place + i) / vectorSamples, source.at(i),
                                    sizeof(uint4));
        }
    }
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();

    for (int row = thread / warpLanes; row < group.rows; row += warps) {
        sumRow(tables.offsets[group.firstRow + row], tables.terms,
               reinterpret_cast<const half2*>(vectors), outputs[row], __float2half2_rn(gain));
    }
}

class GroupedStage final : public StageKernel {
public:
    GroupedStage(const Stage& stage, std::span<const Ring> rings, Half* memory, Device& device)
        : device_(&device), memory_(memory), gain_(stage.gain) {
        // A single row always fits, and the rest of a block's share holds its cursors.
        constexpr int least = widestBranching * (span + 2 * vectorSamples) * sizeof(Half);
        constexpr int kept = 6 << 10;
        const int bytes =
            std::max(least, static_cast<int>(device.properties().sharedMemPerMultiprocessor) /
                                    blocksPerProcessor -
                                kept);
        check(cudaFuncSetAttribute(sumGroups, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes),
              "reserving shared memory");
        const Grouping grouping = groupRows(stage, rings, bytes / sizeof(Half));
        sharedBytes_ = grouping.mostSamples * sizeof(Half);
        terms_ = grouping.mostTerms;
        groups_ = device.upload(grouping.groups);
        strands_ = device.upload(grouping.strands);
        offsets_ = device.upload(grouping.offsets);
        outputs_ = device.upload(grouping.outputs);
    }

    void sum(const Stretch& stretch) const override {
        const int spans = stretch.count / span;
        device_->launch(
            "summing sub-bands", sumGroups, groups_.size() * spans, threads, sharedBytes_,
            Tables{groups_.data(), strands_.data(), offsets_.data(), outputs_.data(), terms_},
            memory_, stretch.first, spans, gain_);
    }

private:
    Device* device_;
    Half* memory_;
    float gain_;
    std::size_t sharedBytes_ = 0;
    int terms_ = 0;
    Buffer<Group> groups_;
    Buffer<Strand> strands_;
    Buffer<Offsets> offsets_;
    Buffer<Ring> outputs_;
};

constexpr int plainThreads = 256;

/// A block sums one tile of one row, in float.
__global__ void sumPlainly(const Term* terms, const std::size_t* starts, const int* rows,
                           const Ring* rings, half* memory, std::int64_t first, float gain) {
    constexpr int each = tileSamples / plainThreads;
    const auto cursor = [&](int row, int lag) {
        const Ring ring = rings[row];
        return Cursor{reinterpret_cast<Half*>(memory) + ring.start,
                      ring.placeOf(first + blockIdx.y * tileSamples - lag), ring.length};
    };
    float sums[each]{};
    for (std::size_t term = starts[blockIdx.x]; term < starts[blockIdx.x + 1]; ++term) {
        const Cursor from = cursor(terms[term].source, terms[term].lag);
#pragma unroll
        for (int i = 0; i < each; ++i) {
            sums[i] +=
                __half2float(*reinterpret_cast<half*>(from.at(threadIdx.x + i * plainThreads)));
        }
    }
    const Cursor to = cursor(rows[blockIdx.x], 0);
#pragma unroll
    for (int i = 0; i < each; ++i) {
        *reinterpret_cast<half*>(to.at(threadIdx.x + i * plainThreads)) = gain * sums[i];
    }
}

/// For rows of many terms, as brute force has.
class PlainStage final : public StageKernel {
public:
    PlainStage(const Stage& stage, std::span<const Ring> rings, Half* memory, Device& device)
        : device_(&device), memory_(reinterpret_cast<half*>(memory)), gain_(stage.gain),
          terms_(device.upload(stage.terms)), starts_(device.upload(stage.starts)),
          rows_(device.upload(stage.rows)), rings_(device.upload(rings)) {}

    void sum(const Stretch& stretch) const override {
        device_->launch("summing channels", sumPlainly,
                        dim3(rows_.size(), stretch.count / tileSamples), plainThreads, 0,
                        terms_.data(), starts_.data(), rows_.data(), rings_.data(), memory_,
                        stretch.first, gain_);
    }

private:
    Device* device_;
    half* memory_;
    float gain_;
    Buffer<Term> terms_;
    Buffer<std::size_t> starts_;
    Buffer<int> rows_;
    Buffer<Ring> rings_;
};

} // namespace

std::unique_ptr<StageKernel> makeStageKernel(const Stage& stage, std::span<const Ring> rings,
                                             Half* memory, Device& device) {
    if (stage.termsOf(0).size() > widestBranching) {
        return std::make_unique<PlainStage>(stage, rings, memory, device);
    }
    return std::make_unique<GroupedStage>(stage, rings, memory, device);
}

} // namespace cw::gpu
