#include "core/burst/detection/gather_kernel.hpp"
#include "core/cpu/burst_kernels.hpp"
#include "core/cpu/highway.hpp"
#include "core/cpu/workers.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/burst_gather.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cw::HWY_NAMESPACE {
namespace {

#include "core/cpu/vector_lanes-inl.hpp"
// After the lanes.
#include "core/cpu/half_lanes-inl.hpp"

using burst::GatherBlock;
using burst::GatherJob;
using burst::Half;

/// A row's channels are summed at full resolution in pieces this long, which stay in the cache.
constexpr int piece = 2048;
constexpr int scratchRow = piece + 16;

CW_INLINE void addLanes(Floats values, float* sums, float* counts) {
    const FloatTag tag;
    const Floats present = hn::IfThenZeroElse(values == hn::Zero(tag), splat<Floats>(1));
    hn::StoreU(hn::LoadU(tag, sums) + values, tag, sums);
    hn::StoreU(hn::LoadU(tag, counts) + present, tag, counts);
}

/// Adds zeros to up to a vector's worth past the end.
void addSamples(const Half* samples, int count, float* sums, float* counts) {
    int i = 0;
    for (; i + lanes <= count; i += lanes) {
        addLanes(load(samples + i), sums + i, counts + i);
    }
    if (i < count) {
        std::array<Half, lanes> rest{};
        std::copy(samples + i, samples + count, rest.begin());
        addLanes(load(rest.data()), sums + i, counts + i);
    }
}

CW_INLINE float total(const float* values, int count) {
    const FloatTag tag;
    float sum = 0;
    int i = 0;
    if (count >= lanes) {
        Floats parts = hn::Zero(tag);
        for (; i + lanes <= count; i += lanes) {
            parts += hn::LoadU(tag, values + i);
        }
        sum = hn::GetLane(hn::SumOfLanes(tag, parts));
    }
    for (; i < count; ++i) {
        sum += values[i];
    }
    return sum;
}

/// `values` begin `first` samples into the row.
void addToColumns(const float* values, std::int64_t first, int count, int binned, float* row) {
    float* column = row + first / binned;
    int i = 0;
    if (binned == 1) {
        const FloatTag tag;
        for (; i + lanes <= count; i += lanes, column += lanes) {
            hn::StoreU(hn::LoadU(tag, column) + hn::LoadU(tag, values + i), tag, column);
        }
    }
    for (int room = binned - static_cast<int>(first % binned); i < count; room = binned) {
        const int taken = std::min(room, count - i);
        *column++ += total(values + i, taken);
        i += taken;
    }
}

void gatherRow(const GatherBlock& block, const GatherJob& job, int row, float* scratch) {
    const burst::SampleRange touched = job.touched(block, row);
    const std::size_t firstCell = static_cast<std::size_t>(row) * job.request.columns;
    const int beforeWrap = block.rows.pitch - block.rows.start;
    for (std::int64_t first = touched.first; first < touched.end; first += piece) {
        const int count = static_cast<int>(std::min<std::int64_t>(piece, touched.end - first));
        float* sums = scratch;
        float* counts = scratch + scratchRow;
        std::fill_n(sums, count + lanes, 0.0F);
        std::fill_n(counts, count + lanes, 0.0F);
        for (int channel = row * job.request.channelsPerRow; channel < job.endChannel(block, row);
             ++channel) {
            const std::int64_t origin = job.origin(block, channel) + first;
            const auto within = [&](std::int64_t sample) {
                return static_cast<int>(std::clamp<std::int64_t>(sample, 0, block.samples));
            };
            const int end = within(origin + count);
            for (int from = within(origin); from < end;) {
                const int to = from < beforeWrap ? std::min(end, beforeWrap) : end;
                addSamples(block.rows.at(channel, from), to - from, sums + (from - origin),
                           counts + (from - origin));
                from = to;
            }
        }
        addToColumns(sums, first, count, job.request.samplesPerColumn, job.sums + firstCell);
        addToColumns(counts, first, count, job.request.samplesPerColumn, job.counts + firstCell);
    }
}

class GatherKernel final : public burst::GatherKernel {
public:
    explicit GatherKernel(tbb::task_arena& arena) : workers_(arena, std::size_t{2} * scratchRow) {}

    void clear(float* cells, std::size_t count) override { std::fill_n(cells, count, 0.0F); }

    void add(const GatherBlock& block, std::span<const GatherJob> jobs) override {
        std::vector<std::pair<const GatherJob*, int>> tasks;
        double values = 0;
        for (const GatherJob& job : jobs) {
            for (int row = 0; row < job.rows; ++row) {
                const burst::SampleRange touched = job.touched(block, row);
                if (touched.first < touched.end) {
                    tasks.emplace_back(&job, row);
                    values += static_cast<double>(touched.end - touched.first) *
                              job.request.channelsPerRow;
                }
            }
        }
        if (!tasks.empty()) {
            workers_.run(std::ssize(tasks), values / 2 / static_cast<double>(tasks.size()),
                         [&](std::ptrdiff_t task, float* scratch) {
                             gatherRow(block, *tasks[task].first, tasks[task].second, scratch);
                         });
        }
    }

private:
    cpu::Workers workers_;
};

std::unique_ptr<burst::GatherKernel> makeGatherKernel(tbb::task_arena& arena) {
    return std::make_unique<GatherKernel>(arena);
}

} // namespace
} // namespace cw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cw {

HWY_EXPORT(makeGatherKernel);

std::unique_ptr<burst::GatherKernel> cpu::makeGatherKernel(tbb::task_arena& arena) {
    return HWY_DYNAMIC_DISPATCH(makeGatherKernel)(arena);
}

} // namespace cw
#endif
