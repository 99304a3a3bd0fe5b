#include "core/cpu/highway.hpp"
#include "core/cpu/radar_kernels.hpp"
#include "core/cpu/workers.hpp"
#include "core/signal/fft.hpp"

#include <optional>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/radar_detector.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cw::HWY_NAMESPACE {
namespace {

#include "core/cpu/vector_lanes-inl.hpp"

#include "core/cpu/window_sums-inl.hpp"
#include "core/radar/engine/cfar-inl.hpp"

using radar::Cell;
using radar::ChainPlan;

/// One for each cell of a chunk, or for each row of a tile.
using Bits = std::uint64_t;

constexpr int mostTileRows = 64;
constexpr int mostTileColumns = 512;

CW_INLINE Bits bitsOf(hn::Mask<FloatTag> mask) {
    std::array<std::uint8_t, 8> bytes;
    hn::StoreMaskBits(FloatTag(), mask, bytes.data());
    return bytes[0] | (lanes > 8 ? Bits{bytes[1]} << 8 : 0);
}

/// Fills each row to whole chunks with NaN, which fails every comparison.
template <class T>
AlignedVector<float> paddedRows(std::span<const T> values, std::size_t length) {
    AlignedVector<float> rows;
    for (std::size_t first = 0; first < values.size(); first += length) {
        rows.insert(rows.end(), &values[first], &values[first] + length);
        rows.resize(roundUp<std::size_t>(rows.size(), chunkCells),
                    std::numeric_limits<float>::quiet_NaN());
    }
    return rows;
}

struct Tile {
    int map = 0;
    int firstDoppler = 0;
    int firstRange = 0;
    int rows = 0;
    int columns = 0;
    float* cells = nullptr;
    /// The map's cells that the next tile is likely to need.
    const float* next = nullptr;
    std::ptrdiff_t stride = 0;
    std::array<const float*, mostTileRows> factors{};
    std::vector<Cell> crossings{};

    CW_INLINE void prefetchNext(int row, int column) const {
        CW_UNROLL
        for (std::ptrdiff_t i = 0; i < chunkVectors; ++i) {
            prefetch(next + row * stride + column + i * lanes);
        }
    }

    CW_INLINE void report(int row, int column, Bits crossing) {
        for (; crossing != 0; crossing &= crossing - 1) {
            crossings.push_back(
                {map, firstDoppler + row, firstRange + column + std::countr_zero(crossing)});
        }
    }
};

#include "core/cpu/ordered_statistic-inl.hpp"

/// From the exponent, and a Chebyshev fit within 2e-6 dB for a mantissa within a root of 2 of 1.
/// That takes half the time of a general logarithm.
CW_INLINE Floats decibels(Floats power) {
    const Ints bits = hn::BitCast(IntTag(), power);
    const Ints exponent = hn::ShiftRight<23>(
        bits - splat<Ints>(std::bit_cast<int>(std::numbers::sqrt2_v<float> / 2)));
    const Floats x = hn::BitCast(FloatTag(), bits - hn::ShiftLeft<23>(exponent)) - splat<Floats>(1);
    const Floats level = mulAdd(hn::ConvertTo(FloatTag(), exponent),
                                splat<Floats>(10 * std::numbers::ln2 / std::numbers::ln10),
                                x * horner(x, 4.34294928F, -2.17151051F, 1.44678967F, -1.08227645F,
                                           0.89140869F, -0.806651628F, 0.506292088F));
    const auto infinity = splat<Floats>(std::numeric_limits<float>::infinity());
    return hn::IfThenElse(power == splat<Floats>(0), hn::Neg(infinity),
                          selectBelow(power, infinity, level, power));
}

TileLayout layoutOf(const ChainPlan& plan) {
    const auto evenly = [](int count, int most) { return divideUp(count, divideUp(count, most)); };
    return {evenly(plan.dopplers, mostTileRows),
            roundUp(evenly(plan.ranges, mostTileColumns), chunkCells),
            plan.cfar.window.dopplerReach, roundUp(plan.cfar.window.rangeReach, lanes)};
}

class Detector final : public radar::Detector {
public:
    Detector(const ChainPlan& plan, tbb::task_arena& arena)
        : plan_(plan), layout_(layoutOf(plan)), sums_(plan.cfar.window, layout_),
          factors_(paddedRows<float>(plan.cfar.factor, plan.ranges)),
          beforeWeights_(paddedRows<float>(plan.cfar.beforeWeight, plan.ranges)),
          afterWeights_(paddedRows<float>(plan.cfar.afterWeight, plan.ranges)),
          workers_(arena, sums_.scratchFloats() + layout_.floats()) {
        if (plan.cfar.method == radar::CfarMethod::orderedStatistic) {
            ordered_.emplace(plan, layout_, sums_);
        }
    }

    std::vector<Cell> detect(const float* maps, int count, float* levels) override {
        const std::ptrdiff_t across = divideUp(plan_.ranges, layout_.columns);
        const std::ptrdiff_t down = divideUp(plan_.dopplers, layout_.rows);
        std::vector<std::vector<Cell>> found(count * down * across);
        const int cycles = layout_.rows * layout_.columns / lanes * sums_.cycles();
        workers_.run(std::ssize(found), cycles, [&](std::ptrdiff_t task, float* scratch) {
            Tile tile{static_cast<int>(task / across / down),
                      static_cast<int>(task / across % down) * layout_.rows,
                      static_cast<int>(task % across) * layout_.columns};
            detectIn(tile, maps, levels, scratch);
            found[task] = std::move(tile.crossings);
        });
        std::vector<Cell> all;
        for (const std::vector<Cell>& some : found) {
            all.insert(all.end(), some.begin(), some.end());
        }
        return all;
    }

private:
    void detectIn(Tile& tile, const float* maps, float* levels, float* scratch) const {
        tile.rows = std::min(layout_.rows, plan_.dopplers - tile.firstDoppler);
        tile.columns = std::min(layout_.columns, plan_.ranges - tile.firstRange);
        tile.cells = ordered_ ? scratch + sums_.scratchFloats() : scratch;
        for (int row = 0; row < tile.rows; ++row) {
            const std::size_t rowClass = plan_.cfar.rowClass[tile.firstDoppler + row];
            tile.factors[row] =
                &factors_[rowClass * roundUp(plan_.ranges, chunkCells) + tile.firstRange];
        }
        const float* map = maps + tile.map * plan_.mapSize();
        const int end = tile.firstRange + tile.columns;
        tile.stride = plan_.stride();
        tile.next = map + tile.firstDoppler * tile.stride +
                    (end < plan_.ranges ? end + layout_.marginColumns : tile.rows * tile.stride);
        fill(tile, map, ordered_ ? std::numeric_limits<float>::infinity() : 0);
        if (ordered_) {
            ordered_->detect(tile, scratch);
        } else {
            sums_.prepare(scratch, 0, tile.rows);
        }
        // Row by row, the levels go to memory while the next sums are made.
        for (int row = 0; row < tile.rows; ++row) {
            if (!ordered_) {
                detectByAveraging(tile, row, scratch);
            }
            if (levels != nullptr) {
                writeLevels(tile, row, levels + tile.map * plan_.mapSize());
            }
        }
        hwy::FlushStream();
    }

    /// `beyond` stands for the cells beyond the ends of range.
    void fill(const Tile& tile, const float* map, float beyond) const {
        const int ranges = plan_.ranges;
        const int first = tile.firstRange - layout_.marginColumns;
        const int end = tile.firstRange + roundUp(tile.columns, lanes) + layout_.marginColumns;
        for (int row = -layout_.marginRows; row < tile.rows + layout_.marginRows; ++row) {
            const float* from = map + tile.stride * wrap(tile.firstDoppler + row, plan_.dopplers);
            float* to = tile.cells + layout_.at(row, -layout_.marginColumns);
            for (int r = first; r < end; r += lanes, to += lanes) {
                store(r < 0 || r >= ranges ? splat<Floats>(beyond)
                                           : loadUpTo(from + r, ranges - r, beyond),
                      to);
            }
        }
    }

    /// Past the cache, since they are seldom read soon.
    void writeLevels(const Tile& tile, int row, float* levels) const {
        const float* from = tile.cells + layout_.at(row, 0);
        float* to = levels + tile.stride * (tile.firstDoppler + row) + tile.firstRange;
        for (int r = 0, columns = tile.columns; r < columns; r += lanes) {
            hn::Stream(decibels(load(from + r)), FloatTag(), to + r);
        }
    }

    void detectByAveraging(Tile& tile, int row, float* scratch) const {
        const radar::CfarMethod method = plan_.cfar.method;
        const float* beforeWeights = &beforeWeights_[tile.firstRange];
        const float* afterWeights = &afterWeights_[tile.firstRange];
        const float* cells = tile.cells + layout_.at(row, 0);
        const float* factors = tile.factors[row];
        sums_.sumRow(scratch, row, tile.columns,
                     [&](int column, const Chunk& before, const Chunk& after) HWY_ATTR {
                         tile.prefetchNext(row, column);
                         Bits crossing = 0;
                         CW_UNROLL
                         for (int i = 0; i < chunkVectors; ++i) {
                             const int at = column + i * lanes;
                             const Floats statistic =
                                 averagedStatistic(method, before[i], load(beforeWeights + at),
                                                   after[i], load(afterWeights + at));
                             crossing |= bitsOf(load(cells + at) > load(factors + at) * statistic)
                                         << (i * lanes);
                         }
                         tile.report(row, column, crossing);
                     });
    }

    const ChainPlan& plan_;
    TileLayout layout_;
    WindowSums sums_;
    AlignedVector<float> factors_;
    AlignedVector<float> beforeWeights_;
    AlignedVector<float> afterWeights_;
    std::optional<OrderedStatistic> ordered_;
    cpu::Workers workers_;
};

std::unique_ptr<radar::Detector> makeDetector(const ChainPlan& plan, tbb::task_arena& arena) {
    return std::make_unique<Detector>(plan, arena);
}

} // namespace
} // namespace cw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cw {

HWY_EXPORT(makeDetector);

std::unique_ptr<radar::Detector> cpu::makeDetector(const radar::ChainPlan& plan,
                                                   tbb::task_arena& arena) {
    return HWY_DYNAMIC_DISPATCH(makeDetector)(plan, arena);
}

} // namespace cw
#endif
