// A thread sums the window's rows for four Dopplers at its own range, and then its neighbours' sums
// along range. Nothing is subtracted, so a strong target costs the cells round it no digits.

#include "gpu/radar_kernels.cuh"
#include "gpu/radar_lanes.cuh"

#include <cub/block/block_reduce.cuh>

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
    CfarMethod method;
    radar::CfarWindow window;
    /// The ordered statistic's screening level, over the geometric mean of a block's cells.
    float screen;
    int dopplers;
    int ranges;
    int stride;
    /// The ranges that a block decides. Its other threads only sum for them.
    int width;
};

/// Slides a quad down one range of a map, and round its end.
template <class Weigh>
class Slider {
public:
    __device__ Slider(const Arguments& args, const float* column, int row, Weigh weigh)
        : column_(column), stride_(args.stride), rows_(args.dopplers),
          row_(row < 0 ? row + rows_ : row), weigh_(weigh) {
#pragma unroll
        for (int i = 1; i < quadRows; ++i) {
            advance();
        }
    }

    __device__ Quad sum(int steps) {
        Quad total{};
#pragma unroll 2
        for (int step = 0; step < steps; ++step) {
            advance();
            total += cells_;
        }
        return total;
    }

private:
    __device__ void advance() {
        cells_ = {cells_.at[1], cells_.at[2], cells_.at[3],
                  weigh_(__ldg(column_ + static_cast<std::size_t>(row_) * stride_))};
        row_ = row_ + 1 == rows_ ? 0 : row_ + 1;
    }

    const float* column_;
    int stride_;
    int rows_;
    int row_;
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
#pragma unroll 2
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

/// The training cells of a cell that are below its power once multiplied by `factor`. A warp counts
/// them together.
__device__ int countBelow(const Arguments& args, const float* map, int row, int range, float power,
                          float factor) {
    const radar::CfarWindow& window = args.window;
    const int width = 2 * window.rangeReach + 1;
    const int cells = width * (2 * window.dopplerReach + 1);
    int count = 0;
    for (int first = 0; first < cells; first += warpLanes) {
        const int i = first + static_cast<int>(threadIdx.x % warpLanes);
        const int across = i % width - window.rangeReach;
        const int down = i / width - window.dopplerReach;
        const bool trains = i < cells && range + across >= 0 && range + across < args.ranges &&
                            (abs(across) > window.rangeGuard || abs(down) > window.dopplerGuard);
        const std::size_t at = wrap(row + down, args.dopplers);
        count += __popc(__ballot_sync(
            allLanes, trains && factor * __ldg(map + at * args.stride + range + across) < power));
    }
    return count;
}

/// Decides for each lane that is in doubt whether its cell crosses the ordered statistic.
__device__ bool settleRank(const Arguments& args, const float* map, int row, int range, float power,
                           float factor, int rank, bool inDoubt) {
    bool crosses = false;
    for (unsigned left = __ballot_sync(allLanes, inDoubt); left != 0; left &= left - 1) {
        const int lane = __ffs(static_cast<int>(left)) - 1;
        const int below =
            countBelow(args, map, row, __shfl_sync(allLanes, range, lane),
                       __shfl_sync(allLanes, power, lane), __shfl_sync(allLanes, factor, lane));
        crosses = static_cast<int>(threadIdx.x % warpLanes) == lane ? below >= rank : crosses;
    }
    return crosses;
}

/// For the ordered statistic the sums count the cells below one level. Where they are fewer than
/// the rank, the statistic is at least that level, which rules out all but a few cells in a
/// thousand.
template <int Threads, bool Ordered>
__global__ __launch_bounds__(Threads) void detectCells(const Arguments args) {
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
    const float beforeWeight = Ordered ? 0 : args.beforeWeight[own];
    const float afterWeight = Ordered ? 0 : args.afterWeight[own];
    const int rank = Ordered ? args.rank[own] : 0;

    const int end = min(static_cast<int>(blockIdx.y + 1) * blockRows, args.dopplers);
    for (int top = static_cast<int>(blockIdx.y) * blockRows; top < end; top += quadRows) {
        Quad powers;
        Quad factors;
#pragma unroll
        for (int i = 0; i < quadRows; ++i) {
            const int row = min(top + i, end - 1);
            powers.at[i] = __ldg(column + static_cast<std::size_t>(row) * args.stride);
            factors.at[i] = __ldg(args.factor + __ldg(args.rowClass + row) * args.ranges + own);
            const std::size_t ahead =
                min(row + args.window.dopplerReach + quadRows, args.dopplers - 1);
            asm("prefetch.global.L1 [%0];" ::"l"(column + ahead * args.stride));
        }
        const int inside = min(lowest + Threads, args.ranges) - max(lowest, 0);
        const float level =
            Ordered ? args.screen * geometricMean<Threads>(powers.at[1], isInside, inside) : 0;
        const Halves sums = sumHalves<Threads>(args, column, top, isInside, decides, [=](float x) {
            return Ordered ? static_cast<float>(x < level) : x;
        });
#pragma unroll
        for (int i = 0; i < quadRows; ++i) {
            const int row = top + i;
            const float power = powers.at[i];
            const float factor = factors.at[i];
            bool crosses = decides && row < end;
            if (crosses && args.levels != nullptr) {
                args.levels[start + static_cast<std::size_t>(row) * args.stride + range] =
                    10 * __log10f(power);
            }
            if constexpr (Ordered) {
                const bool inDoubt =
                    sums.before.at[i] + sums.after.at[i] >= static_cast<float>(rank) ||
                    power > factor * level;
                crosses = settleRank(args, args.maps + start, row, range, power, factor, rank,
                                     crosses && inDoubt);
            } else {
                crosses &=
                    power > factor * averagedStatistic(args.method, sums.before.at[i], beforeWeight,
                                                       sums.after.at[i], afterWeight);
            }
            if (const unsigned place = crosses ? atomicAdd(args.count, 1) : args.room;
                place < args.room) {
                args.crossings[place] = {index, row, range};
            }
        }
    }
}

/// Keeps the share of noise below the screening level well under the rank's share of the window.
float screenFor(const ChainPlan& plan) {
    const radar::CfarWindow& window = plan.cfar.window;
    const int cells = (2 * window.rangeReach + 1) * (2 * window.dopplerReach + 1) -
                      (2 * window.rangeGuard + 1) * (2 * window.dopplerGuard + 1);
    const double share = static_cast<double>(plan.cfar.rank[plan.ranges / 2]) / std::max(cells, 1);
    return static_cast<float>(std::pow(0.85 * share / 0.75, 1.5 / std::sqrt(plan.looks)));
}

class Detector final : public radar::Detector {
public:
    Detector(const ChainPlan& plan, Device& device)
        : plan_(plan), device_(device), rowClass_(device.upload(plan.cfar.rowClass)),
          factor_(device.upload(plan.cfar.factor)),
          beforeWeight_(device.upload(plan.cfar.beforeWeight)),
          afterWeight_(device.upload(plan.cfar.afterWeight)), rank_(device.upload(plan.cfar.rank)),
          count_(device.allocate<unsigned>(1)), crossings_(device.allocate<Cell>(1 << 14)) {}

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
                             cfar.method,
                             cfar.window,
                             ordered ? screenFor(plan_) : 0,
                             plan_.dopplers,
                             plan_.ranges,
                             plan_.stride(),
                             threads - roundUp(2 * cfar.window.rangeReach, 8)};
        auto* kernel = ordered ? detectCells<narrow, true> : detectCells<narrow, false>;
        if (threads == wide) {
            kernel = ordered ? detectCells<wide, true> : detectCells<wide, false>;
        }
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
