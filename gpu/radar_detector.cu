// A thread sums the window's rows for four Dopplers at its own range, and then its neighbours' sums
// along range. Nothing is subtracted, so a strong target costs the cells round it no digits.

#include "gpu/radar_kernels.cuh"
#include "gpu/radar_lanes.cuh"

#include <cub/block/block_reduce.cuh>

#include <stdexcept>

namespace cw::gpu {
namespace {

using radar::Cell;
using radar::CfarMethod;
using radar::ChainPlan;

constexpr int quadRows = 4;
constexpr int blockRows = 32;
constexpr unsigned allLanes = ~0U;

struct alignas(16) Quad {
    float at[quadRows];

    __device__ void operator+=(const Quad& other) {
#pragma unroll
        for (int i = 0; i < quadRows; ++i) {
            at[i] += other.at[i];
        }
    }
};

struct Arguments {
    const float* maps;
    float* levels;
    const int* rowClass;
    const float* factor;
    const float* beforeWeight;
    const float* afterWeight;
    const int* rank;
    Cell* crossings;
    unsigned* count;
    unsigned room;
    bool rowsDiffer;
    radar::CfarWindow window;
    /// The ordered statistic's screening level, over the geometric mean of a block's cells.
    float screen;
    int dopplers;
    int ranges;
    /// A map has fewer than 2^32 cells, which keeps the arithmetic of addresses short.
    unsigned stride;
    /// The ranges that a block decides. Its other threads only sum for them.
    int width;

    [[nodiscard]] __device__ float factorAt(int row, int range) const {
        return __ldg(factor + static_cast<unsigned>(__ldg(rowClass + row) * ranges + range));
    }
};

/// Slides a quad down one range of a map, and round its end.
template <class Weigh>
class Slider {
public:
    __device__ Slider(const Arguments& args, const float* column, int row, Weigh weigh)
        : column_(column), stride_(args.stride), end_(args.dopplers * stride_),
          at_((row < 0 ? row + args.dopplers : row) * stride_), weigh_(weigh) {
#pragma unroll
        for (int i = 1; i < quadRows; ++i) {
            advance();
        }
    }

    __device__ Quad sum(int steps) {
        Quad total{};
#pragma unroll 1
        for (int step = 0; step < steps; ++step) {
            advance();
            total += cells_;
        }
        return total;
    }

private:
    __device__ void advance() {
        cells_ = {cells_.at[1], cells_.at[2], cells_.at[3], weigh_(__ldg(column_ + at_))};
        at_ = at_ + stride_ == end_ ? 0 : at_ + stride_;
    }

    const float* column_;
    unsigned stride_;
    unsigned end_;
    unsigned at_;
    Weigh weigh_;
    Quad cells_{};
};

struct Halves {
    Quad before;
    Quad after;
};

/// Sums weigh(cell) over both halves of the window. All of a block's threads take part.
template <int Threads, class Weigh>
__device__ __forceinline__ Halves sumHalves(const Arguments& args, const float* column, int row,
                                            bool isInside, bool decides, Weigh weigh) {
    __shared__ Quad wholeColumns[Threads];
    __shared__ Quad guardedColumns[Threads];
    const radar::CfarWindow& window = args.window;
    Halves halves{};
    Quad whole{};
    if (isInside) {
        Slider slider(args, column, row - window.dopplerReach, weigh);
        halves.before = slider.sum(window.dopplerReach - window.dopplerGuard);
        whole = slider.sum(2 * window.dopplerGuard + 1);
        halves.after = slider.sum(window.dopplerReach - window.dopplerGuard);
    }
    Quad guarded = halves.before;
    guarded += halves.after;
    whole += guarded;
    __syncthreads();
    wholeColumns[threadIdx.x] = whole;
    guardedColumns[threadIdx.x] = guarded;
    __syncthreads();
    const auto addColumns = [&](const Quad* own, int first, int last) {
#pragma unroll 1
        for (int offset = first; offset <= last; ++offset) {
            halves.before += own[-offset];
            halves.after += own[offset];
        }
    };
    if (decides) {
        addColumns(guardedColumns + threadIdx.x, 1,
                   window.dopplerReach > window.dopplerGuard ? window.rangeGuard : 0);
        addColumns(wholeColumns + threadIdx.x, window.rangeGuard + 1, window.rangeReach);
    }
    return halves;
}

/// A positive float's bits are nearly its logarithm.
template <int Threads>
__device__ float geometricMean(float power, bool isInside, int inside) {
    using Reduce = cub::BlockReduce<int, Threads>;
    __shared__ typename Reduce::TempStorage storage;
    __shared__ float mean;
    constexpr int droppedBits = 12;
    const int sum = Reduce(storage).Sum(isInside ? __float_as_int(power) >> droppedBits : 0);
    if (threadIdx.x == 0) {
        mean = __int_as_float(sum / inside << droppedBits);
    }
    __syncthreads();
    return mean;
}

/// Whether at least `rank` of a cell's training cells are below its power, once multiplied by
/// `factor`. A warp counts them together, for as long as enough are left.
__device__ bool outranks(const Arguments& args, const float* map, int row, int range, float power,
                         float factor, int rank) {
    const radar::CfarWindow& window = args.window;
    const int width = 2 * window.rangeReach + 1;
    const auto lane = static_cast<int>(threadIdx.x % warpLanes);
    int across = lane % width - window.rangeReach;
    int down = lane / width - window.dopplerReach;
    for (int left = width * (2 * window.dopplerReach + 1); rank > 0 && left >= rank;
         left -= warpLanes) {
        const bool trains = lane < left && range + across >= 0 && range + across < args.ranges &&
                            (abs(across) > window.rangeGuard || abs(down) > window.dopplerGuard);
        int at = row + down;
        at += at < 0 ? args.dopplers : at >= args.dopplers ? -args.dopplers : 0;
        rank -= __popc(__ballot_sync(
            allLanes, trains && factor * __ldg(map + (at * args.stride + range + across)) < power));
        across += warpLanes % width;
        down += warpLanes / width + (across > window.rangeReach ? 1 : 0);
        across -= across > window.rangeReach ? width : 0;
    }
    return rank <= 0;
}

/// Of the rows of each lane's quad that are in doubt, keeps those that cross the ordered statistic.
__device__ unsigned settleRanks(const Arguments& args, const float* map, int top, int range,
                                unsigned inDoubt) {
    unsigned crossing = 0;
    for (unsigned lanes = __ballot_sync(allLanes, inDoubt != 0); lanes != 0; lanes &= lanes - 1) {
        const int lane = __ffs(static_cast<int>(lanes)) - 1;
        const int column = __shfl_sync(allLanes, range, lane);
        for (unsigned rows = __shfl_sync(allLanes, inDoubt, lane); rows != 0; rows &= rows - 1) {
            const int i = __ffs(static_cast<int>(rows)) - 1;
            const bool crosses =
                outranks(args, map, top + i, column, map[(top + i) * args.stride + column],
                         args.factorAt(top + i, column), args.rank[column]);
            crossing |= crosses && column == range ? 1U << i : 0;
        }
    }
    return crossing;
}

/// For the ordered statistic the sums count the cells below one level. Where they are fewer than
/// the rank, the statistic is at least that level, which rules out all but a few cells in a
/// thousand.
template <int Threads, CfarMethod Method>
__global__ __launch_bounds__(Threads, 1024 / Threads) void detectCells(const Arguments args) {
    constexpr bool ordered = Method == CfarMethod::orderedStatistic;
    const unsigned tiles = divideUp(args.ranges, args.width);
    const auto index = static_cast<int>(blockIdx.x / tiles);
    const int first = static_cast<int>(blockIdx.x % tiles) * args.width;
    const int lowest = first - args.window.rangeReach;
    const int range = lowest + static_cast<int>(threadIdx.x);
    const bool isInside = range >= 0 && range < args.ranges;
    const bool decides = isInside && range >= first && range < first + args.width;
    const int own = isInside ? range : 0;
    const std::size_t start = static_cast<std::size_t>(index) * args.dopplers * args.stride;
    const float* column = args.maps + start + own;
    const float beforeWeight = ordered ? 0 : args.beforeWeight[own];
    const float afterWeight = ordered ? 0 : args.afterWeight[own];
    const float rank = ordered ? args.rank[own] : 0;

    const int end = min(static_cast<int>(blockIdx.y + 1) * blockRows, args.dopplers);
    for (int top = static_cast<int>(blockIdx.y) * blockRows; top < end; top += quadRows) {
        Quad powers;
        Quad factors;
#pragma unroll
        for (int i = 0; i < quadRows; ++i) {
            const int row = min(top + i, end - 1);
            powers.at[i] = __ldg(column + row * args.stride);
            factors.at[i] = i == 0 || args.rowsDiffer ? args.factorAt(row, own) : factors.at[0];
        }
        // The lanes share out the lines that the next quad is the first to read.
        const int ahead = top + quadRows + args.window.dopplerReach + threadIdx.x % quadRows;
        asm("prefetch.global.L1 [%0];" ::"l"(column + min(ahead, args.dopplers - 1) * args.stride));
        const int inside = min(lowest + Threads, args.ranges) - max(lowest, 0);
        const float level =
            ordered ? args.screen * geometricMean<Threads>(powers.at[1], isInside, inside) : 0;
        const Halves sums = sumHalves<Threads>(args, column, top, isInside, decides, [=](float x) {
            return ordered ? static_cast<float>(x < level) : x;
        });
        unsigned crossing = 0;
#pragma unroll
        for (int i = 0; i < quadRows; ++i) {
            const float before = sums.before.at[i];
            const float after = sums.after.at[i];
            const float statistic =
                ordered ? level
                        : averagedStatistic(Method, before, beforeWeight, after, afterWeight);
            const bool crosses =
                powers.at[i] > factors.at[i] * statistic || (ordered && before + after >= rank);
            crossing |= crosses ? 1U << i : 0;
            if (args.levels != nullptr && decides && top + i < end) {
                (args.levels + start + range)[(top + i) * args.stride] =
                    10 * __log10f(powers.at[i]);
            }
        }
        crossing &= decides ? (1U << min(quadRows, end - top)) - 1 : 0;
        if (ordered) {
            crossing = settleRanks(args, args.maps + start, top, range, crossing);
        }
        for (; crossing != 0; crossing &= crossing - 1) {
            if (const unsigned place = atomicAdd(args.count, 1); place < args.room) {
                args.crossings[place] = {index, top + __ffs(static_cast<int>(crossing)) - 1, range};
            }
        }
    }
}

template <int Threads>
auto* kernelFor(CfarMethod method) {
    using enum CfarMethod;
    return std::array{detectCells<Threads, cellAveraging>, detectCells<Threads, greatestOf>,
                      detectCells<Threads, smallestOf>, detectCells<Threads, orderedStatistic>}
        .at(static_cast<std::size_t>(method));
}

/// As high as it can be while noise seldom has as many cells below it as the rank. A third of the
/// cells are taken to be independent.
float screenFor(const ChainPlan& plan) {
    const radar::CfarWindow& window = plan.cfar.window;
    const double cells = (2 * window.rangeReach + 1) * (2 * window.dopplerReach + 1) -
                         (2 * window.rangeGuard + 1) * (2 * window.dopplerGuard + 1);
    const double share = plan.cfar.rank[plan.ranges / 2] / std::max(cells, 1.0);
    const double below =
        std::max(share / 4, share - 3.3 * std::sqrt(3 * share * (1 - share) / cells));
    const double geometricOverMean = std::exp(-std::numbers::egamma);
    return static_cast<float>(std::pow(-std::log1p(-std::min(below, 0.9)) / geometricOverMean,
                                       1 / std::sqrt(plan.looks)));
}

class Detector final : public radar::Detector {
public:
    Detector(const ChainPlan& plan, Device& device)
        : plan_(plan), device_(device), rowClass_(device.upload(plan.cfar.rowClass)),
          factor_(device.upload(plan.cfar.factor)),
          beforeWeight_(device.upload(plan.cfar.beforeWeight)),
          afterWeight_(device.upload(plan.cfar.afterWeight)), rank_(device.upload(plan.cfar.rank)),
          count_(device.allocate<unsigned>(1)), crossings_(device.allocate<Cell>(1 << 14)) {
        if (plan.mapSize() >> 32 != 0) {
            throw std::length_error("a map of 2^32 cells or more is too large for the GPU");
        }
    }

    std::vector<Cell> detect(const float* maps, int count, float* levels) override {
        const unsigned found = search(maps, count, levels);
        if (found > crossings_.size()) {
            crossings_ = device_.allocate<Cell>(found + found / 4);
            search(maps, count, nullptr);
        }
        std::vector<Cell> crossings(found);
        device_.copy(crossings.data(), crossings_.data(), found * sizeof(Cell));
        return crossings;
    }

private:
    static constexpr int narrow = 256;
    static constexpr int wide = 512;

    /// Counts the crossings, and lists as many as there is room for.
    unsigned search(const float* maps, int count, float* levels) {
        const radar::CfarPlan& cfar = plan_.cfar;
        const bool ordered = cfar.method == CfarMethod::orderedStatistic;
        const int threads = cfar.window.rangeReach <= narrow / 8 ? narrow : wide;
        const Arguments args{maps,
                             levels,
                             rowClass_.data(),
                             factor_.data(),
                             beforeWeight_.data(),
                             afterWeight_.data(),
                             rank_.data(),
                             crossings_.data(),
                             count_.data(),
                             static_cast<unsigned>(crossings_.size()),
                             cfar.factor.size() > static_cast<std::size_t>(plan_.ranges),
                             cfar.window,
                             ordered ? screenFor(plan_) : 0,
                             plan_.dopplers,
                             plan_.ranges,
                             static_cast<unsigned>(plan_.stride()),
                             threads - roundUp(2 * cfar.window.rangeReach, 8)};
        auto* kernel =
            threads == wide ? kernelFor<wide>(cfar.method) : kernelFor<narrow>(cfar.method);
        device_.clear(count_.data(), 1);
        device_.launch(
            "detecting", kernel,
            {count * blocksFor(args.ranges, args.width), blocksFor(args.dopplers, blockRows)},
            threads, 0, args);
        unsigned found = 0;
        device_.copy(&found, count_.data(), sizeof found);
        return found;
    }

    const ChainPlan& plan_;
    Device& device_;
    Buffer<int> rowClass_;
    Buffer<float> factor_;
    Buffer<float> beforeWeight_;
    Buffer<float> afterWeight_;
    Buffer<int> rank_;
    Buffer<unsigned> count_;
    Buffer<Cell> crossings_;
};

} // namespace

std::unique_ptr<radar::Detector> makeDetector(const ChainPlan& plan, Device& device) {
    return std::make_unique<Detector>(plan, device);
}

} // namespace cw::gpu
