// The Doppler bank as one product of matrices on the tensor cores, in half precision with sums in
// float. One 16 x 8 x 16 product applies 8 filters, at one tap of 8 pulses, to 8 ranges. Its upper
// rows give the real parts and its lower rows the imaginary ones, so one thread holds both.

#include "gpu/radar_kernels.cuh"
#include "gpu/radar_lanes.cuh"

#include <cub/block/block_reduce.cuh>
#include <cuda_fp16.h>

namespace cw::gpu {
namespace {

using radar::ChainPlan;

constexpr int warps = 4;
constexpr int threads = warps * warpLanes;
constexpr int tileRanges = 128;
constexpr int rangeGroups = tileRanges / 8;
constexpr int warpFilters = 16;
/// Four pulses at one range fill the 16 bytes of a matrix's row, and a product takes two such
/// quads.
constexpr int quadPulses = 4;
constexpr int mostStagedQuads = 16;
/// Scales put the largest value at 2^14, just within a half's range.
constexpr int largestExponent = 14;

struct Arguments {
    const float2* profiles;
    /// [group][16 filters][8 pulses][tap][lane], and one step more that is read but not used.
    const uint4* weights;
    const int* offsets;
    const int* filterOfGroup;
    /// [group][stride], over the looks.
    const float* rangeGain;
    float* maps;
    float inverseWeightScale;
    int pulses;
    int quads;
    int taps;
    int dopplers;
    int ranges;
    int stride;
    int filters;
    int groups;
    int looks;
};

/// [8 filters][8 ranges][real parts of two ranges, then their imaginary parts]
using Sums = float[warpFilters / 8][rangeGroups][4];

/// The profiles that a block's ranges need, with each pulse moved by its offset.
struct Tile {
    const float2* profiles;
    const int* offsets;
    int firstRange;
    int width;

    __device__ std::array<float2, quadPulses> read(const Arguments& args, int item) const {
        const int firstPulse = item / width * quadPulses;
        const int4 shifts = __ldg(reinterpret_cast<const int4*>(offsets + firstPulse));
        const std::array<int, quadPulses> shift{shifts.x, shifts.y, shifts.z, shifts.w};
        std::array<float2, quadPulses> values;
#pragma unroll
        for (int i = 0; i < quadPulses; ++i) {
            const int range = firstRange + item % width + shift[i];
            const bool within = static_cast<unsigned>(range) < static_cast<unsigned>(args.ranges);
            values[i] = within ? __ldg(profiles + range +
                                       static_cast<std::size_t>(firstPulse + i) * args.stride)
                               : float2{0, 0};
        }
        return values;
    }
};

CW_INLINE float scaleFor(float largest) {
    return largest > 0 ? scalbnf(1, min(largestExponent - ilogbf(largest), 100)) : 1;
}

__device__ float scaleOfTile(const Arguments& args, const Tile& tile) {
    using Reduce = cub::BlockReduce<float, threads>;
    __shared__ Reduce::TempStorage storage;
    __shared__ float scale;
    float largest = 0;
#pragma unroll 6
    for (int item = static_cast<int>(threadIdx.x); item < args.quads * tile.width;
         item += threads) {
        for (const float2 value : tile.read(args, item)) {
            largest = fmaxf(largest, fmaxf(fabsf(value.x), fabsf(value.y)));
        }
    }
    __syncthreads();
    largest = Reduce(storage).Reduce(largest, [](float a, float b) { return fmaxf(a, b); });
    if (threadIdx.x == 0) {
        scale = scaleFor(largest);
    }
    __syncthreads();
    return scale;
}

CW_INLINE unsigned halves(float low, float high) {
    const __half2_raw pair = __floats2half2_rn(low, high);
    return pair.x | static_cast<unsigned>(pair.y) << 16;
}

__device__ void stage(const Arguments& args, const Tile& tile, int firstQuad, int quads,
                      float scale, uint4* staged) {
    __syncthreads();
#pragma unroll 6
    for (int item = static_cast<int>(threadIdx.x); item < quads * tile.width; item += threads) {
        const auto values = tile.read(args, firstQuad * tile.width + item);
        const auto half = [&](int i) { return halves(values[i].x * scale, values[i].y * scale); };
        staged[item] = {half(0), half(1), half(2), half(3)};
    }
    __syncthreads();
}

/// Each weight is (re, -im) of a filter, for the lane's pulse in either quad.
__device__ __forceinline__ void multiply(float (&sums)[4], unsigned weight0, unsigned weight1,
                                         unsigned quad0, unsigned quad1) {
    const auto turned = [](unsigned weight) { return __byte_perm(weight, 0, 0x1032) ^ 0x8000U; };
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
        "{%0,%1,%2,%3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(weight0), "r"(turned(weight0)), "r"(weight1), "r"(turned(weight1)), "r"(quad0),
          "r"(quad1));
#else
    for (const uint2 part : {uint2{weight0, quad0}, uint2{weight1, quad1}}) {
        asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%6}, "
            "{%0,%1,%2,%3};"
            : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
            : "r"(part.x), "r"(turned(part.x)), "r"(part.y));
    }
#endif
}

/// A tap moves the staged rows by one range, so no copy of them is made for it.
__device__ __forceinline__ void accumulate(const uint4* staged, int width, int quads, int taps,
                                           const uint4* weights, Sums& sums) {
    const unsigned lane = threadIdx.x % warpLanes;
    auto row = static_cast<unsigned>(
        __cvta_generic_to_shared(staged + lane / 8 % 2 * width + lane / 16 * 8 + lane % 8));
    uint4 next = __ldg(weights + lane);
    for (int step = 0, tap = 0; step < quads / 2 * taps; ++step) {
        const uint4 weight = next;
        next = __ldg(weights + (step + 1) * warpLanes + lane);
#pragma unroll
        for (int group = 0; group < rangeGroups; group += 2) {
            uint4 data;
            asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                         : "=r"(data.x), "=r"(data.y), "=r"(data.z), "=r"(data.w)
                         : "r"(row + group * 8 * static_cast<unsigned>(sizeof(uint4))));
            multiply(sums[0][group], weight.x, weight.y, data.x, data.y);
            multiply(sums[1][group], weight.z, weight.w, data.x, data.y);
            multiply(sums[0][group + 1], weight.x, weight.y, data.z, data.w);
            multiply(sums[1][group + 1], weight.z, weight.w, data.z, data.w);
        }
        const bool isLastTap = ++tap == taps;
        row += (isLastTap ? 2 * width - taps + 1 : 1) * sizeof(uint4);
        tap = isLastTap ? 0 : tap;
    }
}

/// `cells` and `gains` begin at the tile's first range, and `columns` of them exist.
template <bool Adds>
__device__ __forceinline__ void writePowers(const Arguments& args, const Sums& sums, float unit,
                                            int firstFilter, int columns, const float* gains,
                                            float* cells) {
    const int lane = static_cast<int>(threadIdx.x % warpLanes);
#pragma unroll
    for (int part = 0; part < warpFilters / 8; ++part) {
        const int doppler = firstFilter + 8 * part + lane / 4;
        auto* row =
            reinterpret_cast<float2*>(cells + static_cast<std::size_t>(doppler) * args.stride) +
            lane % 4;
        const int groups = doppler < args.dopplers ? columns / 8 : 0;
#pragma unroll
        for (int group = 0; group < rangeGroups; ++group) {
            const float2 gain = reinterpret_cast<const float2*>(gains)[4 * group + lane % 4];
            const float2 earlier = Adds && group < groups ? row[4 * group] : float2{0, 0};
            const float* sum = sums[part][group];
            const float2 powers{
                fmaf(squaredModulus(scaled({sum[0], sum[2]}, unit)), gain.x, earlier.x),
                fmaf(squaredModulus(scaled({sum[1], sum[3]}, unit)), gain.y, earlier.y)};
            if (group < groups) {
                row[4 * group] = powers;
            }
        }
    }
}

/// A block takes a tile of one map's ranges, and every `gridDim.y`-th round of its filters.
__global__ __launch_bounds__(threads, 2) void applyBank(const Arguments args) {
    extern __shared__ uint4 staged[];
    const unsigned tiles = divideUp(args.ranges, tileRanges);
    const std::size_t map = blockIdx.x / tiles;
    const auto group = static_cast<int>(map % args.groups);
    const int filterSets = divideUp(args.dopplers, warpFilters);
    const int stepsPerSet = args.quads / 2 * args.taps;
    const int firstRange = static_cast<int>(blockIdx.x % tiles) * tileRanges;
    const int columns = args.stride - firstRange;
    static_assert(threads == tileRanges);
    alignas(float2) __shared__ float gains[tileRanges];
    gains[threadIdx.x] =
        args.rangeGain[group * args.stride +
                       min(firstRange + static_cast<int>(threadIdx.x), args.stride - 1)];
    for (int look = 0; look < args.looks; ++look) {
        const std::size_t stream = map / args.groups * args.looks + look;
        const Tile tile{args.profiles + (stream * args.filters + args.filterOfGroup[group]) *
                                            args.pulses * args.stride,
                        args.offsets + group * args.quads * quadPulses, firstRange,
                        tileRanges + args.taps - 1};
        const float scale = scaleOfTile(args, tile);
        for (unsigned round = blockIdx.y; round * warps < filterSets; round += gridDim.y) {
            const auto set = static_cast<int>(round * warps + threadIdx.x / warpLanes);
            const std::size_t firstStep =
                (static_cast<std::size_t>(group) * filterSets + set) * stepsPerSet;
            Sums sums{};
            for (int quad = 0; quad < args.quads; quad += mostStagedQuads) {
                const int quads = min(mostStagedQuads, args.quads - quad);
                if (round == blockIdx.y || quads < args.quads) {
                    stage(args, tile, quad, quads, scale, staged);
                }
                if (set < filterSets) {
                    accumulate(staged, tile.width, quads, args.taps,
                               args.weights + (firstStep + quad / 2 * args.taps) * warpLanes, sums);
                }
            }
            const float unit = args.inverseWeightScale / scale;
            float* cells = args.maps + map * args.dopplers * args.stride + firstRange;
            look > 0
                ? writePowers<true>(args, sums, unit, set * warpFilters, columns, gains, cells)
                : writePowers<false>(args, sums, unit, set * warpFilters, columns, gains, cells);
        }
    }
}

/// Puts one group's weights in the order in which the lanes take them.
__global__ void arrangeWeights(const Arguments args, const float2* weights, float scale,
                               uint4* arranged) {
    const unsigned step = blockIdx.x;
    const int lane = static_cast<int>(threadIdx.x);
    const auto weight = [&](int part, int quad) {
        const int doppler = static_cast<int>(blockIdx.y) * warpFilters + 8 * part + lane / 4;
        const int pulse = (static_cast<int>(step) / args.taps * 2 + quad) * quadPulses + lane % 4;
        if (doppler >= args.dopplers || pulse >= args.pulses) {
            return 0U;
        }
        const float2 value =
            weights[(static_cast<std::size_t>(doppler) * args.pulses + pulse) * args.taps +
                    step % args.taps];
        return halves(value.x * scale, -value.y * scale);
    };
    arranged[(static_cast<std::size_t>(blockIdx.y) * gridDim.x + step) * warpLanes + lane] = {
        weight(0, 0), weight(0, 1), weight(1, 0), weight(1, 1)};
}

class DopplerBank final : public radar::DopplerFilter {
public:
    DopplerBank(const ChainPlan& plan, Device& device) : device_(device) {
        args_.pulses = plan.pulses;
        args_.quads = roundUp(plan.pulses, 2 * quadPulses) / quadPulses;
        args_.taps = plan.bank.taps;
        args_.dopplers = plan.dopplers;
        args_.ranges = plan.ranges;
        args_.stride = plan.stride();
        args_.filters = plan.range.count();
        args_.groups = plan.hypotheses();
        args_.looks = plan.looks;
        uploadTables(plan.bank);
        uploadWeights(plan.bank);
    }

    void apply(const Complex* profiles, int streams, float* maps) override {
        args_.profiles = asFloat2(profiles);
        args_.maps = maps;
        const unsigned tiles =
            streams / args_.looks * args_.groups * blocksFor(args_.ranges, tileRanges);
        // Blocks share out a tile's filters only where the tiles alone would leave the card idle.
        const unsigned splits =
            std::min(blocksFor(args_.dopplers, warps * warpFilters),
                     blocksFor(6 * device_.properties().multiProcessorCount, tiles));
        const std::size_t sharedBytes =
            std::min(args_.quads, mostStagedQuads) * (tileRanges + args_.taps - 1) * sizeof(uint4);
        device_.launch("the Doppler bank", applyBank, {tiles, splits}, threads, sharedBytes, args_);
    }

private:
    void uploadTables(const radar::BankPlan& bank) {
        // The pulses that fill up the last quad are moved out of reach, and so read as zeros.
        constexpr int outOfReach = 1 << 30;
        std::vector<int> offsets;
        std::vector<int> filters;
        std::vector<float> gains;
        for (const radar::FilterGroup& group : bank.groups) {
            filters.push_back(group.filter);
            offsets.insert(offsets.end(), group.offsets.begin(), group.offsets.end());
            offsets.resize(filters.size() * args_.quads * quadPulses, outOfReach);
            for (const float gain : group.rangeGain) {
                gains.push_back(gain / static_cast<float>(args_.looks));
            }
            gains.resize(filters.size() * args_.stride);
        }
        args_.offsets = (offsets_ = device_.upload(offsets)).data();
        args_.filterOfGroup = (filters_ = device_.upload(filters)).data();
        args_.rangeGain = (gains_ = device_.upload(gains)).data();
    }

    void uploadWeights(const radar::BankPlan& bank) {
        float largest = 0;
        for (const radar::FilterGroup& group : bank.groups) {
            for (const Complex weight : group.weights) {
                largest = std::max({largest, std::abs(weight.real()), std::abs(weight.imag())});
            }
        }
        const float scale = scaleFor(largest);
        args_.inverseWeightScale = 1 / scale;
        const dim3 blocks(args_.quads / 2 * args_.taps, blocksFor(args_.dopplers, warpFilters));
        const std::size_t perGroup = std::size_t{warpLanes} * blocks.x * blocks.y;
        weights_ = device_.allocate<uint4>(args_.groups * perGroup + warpLanes);
        device_.clear(weights_.data() + args_.groups * perGroup, warpLanes);
        for (int group = 0; group < args_.groups; ++group) {
            const Buffer<Complex> plain = device_.upload(bank.groups[group].weights);
            device_.launch("arranging weights", arrangeWeights, blocks, warpLanes, 0, args_,
                           asFloat2(plain.data()), scale, weights_.data() + group * perGroup);
        }
        args_.weights = weights_.data();
    }

    Device& device_;
    Arguments args_{};
    Buffer<int> offsets_;
    Buffer<int> filters_;
    Buffer<float> gains_;
    Buffer<uint4> weights_;
};

} // namespace

std::unique_ptr<radar::DopplerFilter> makeDopplerBank(const ChainPlan& plan, Device& device) {
    return std::make_unique<DopplerBank>(plan, device);
}

} // namespace cw::gpu
