#include "core/base/scalar_lanes.hpp"
#include "core/cpu/highway.hpp"
#include "core/cpu/sar_kernels.hpp"

#include <tbb/parallel_for.h>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/merger.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cw::HWY_NAMESPACE {
namespace {

#include "core/cpu/vector_lanes-inl.hpp"
#include "core/sar/engine/rows-inl.hpp"

/// The sums for so many bins stay in the first cache.
constexpr int mostBins = 256;
/// Looks whose shifts are worked out together, while their rows are being fetched.
constexpr int mostLooks = 16;

/// Merges a stretch of the bins of one region.
class Stretch {
public:
    Stretch(const sar::Merge& job, int region, int firstBin, int bins)
        : job_(job), center_(job.to.regions[region].center), firstBin_(firstBin), bins_(bins),
          parent_(job.to.regions[region].parent - job.from.firstRegion),
          from_(job.from.values + parent_ * job.from.looks.size() * job.from.layout.floats()),
          to_(job.to.values + region * job.to.looks.size() * job.to.layout.floats() + firstBin) {
        std::fill_n(sums_.begin(), divideUp(bins, lanes), MergeSums<Floats>{});
    }

    void run() {
        const int looks = static_cast<int>(job_.to.looks.size());
        planned_ = job_.starts.front();
        for (int step = 0; step < looks + sar::mergeTaps - 1; ++step) {
            int first = job_.starts[step];
            const int end = job_.starts[step + 1];
            for (; end - first > mostLooks; first += mostLooks) {
                add<false>(first, first + mostLooks, nullptr);
            }
            const int finished = step - (sar::mergeTaps - 1);
            add<true>(first, end,
                      finished < 0 ? nullptr : to_ + finished * job_.to.layout.floats());
        }
    }

private:
    void planUpTo(int end) {
        const sar::RowLayout& layout = job_.from.layout;
        for (; planned_ < std::min(end, job_.starts.back()); ++planned_) {
            const sar::Look look = uncentered(job_.from.looks[planned_], job_.from.centered,
                                              job_.from.regions[parent_].center);
            Shift& shift = shifts_[planned_ % shifts_.size()];
            shift = shiftTo(look, layout, pathOf(look, center_), job_.to.looks[0].firstPath,
                            job_.to.layout.bins);
            shift.first = layout.wrapped(shift.first + firstBin_);
            const float* row = from_ + planned_ * layout.floats() + shift.first;
            for (int bin = 0; bin < bins_ + 16; bin += 16) {
                __builtin_prefetch(row + bin, 0, 2);
                __builtin_prefetch(row + layout.stride + bin, 0, 2);
            }
        }
    }

    template <bool Advances>
    void add(int first, int end, float* finished) {
        planUpTo(end + 4);
        const sar::RowLayout& layout = job_.from.layout;
        const auto read = [](const float* from) HWY_ATTR { return load(from); };
        for (int bin = 0; bin < bins_; bin += lanes) {
            MergeSums<Floats> sums = sums_[bin / lanes];
            for (int look = first; look < end; ++look) {
                const Shift& shift = shifts_[look % shifts_.size()];
                const float* row =
                    from_ + look * layout.floats() + layout.wrapped(shift.first + bin);
                __builtin_prefetch(row + 32);
                __builtin_prefetch(row + layout.stride + 32);
                share(shifted<Floats>(shift, row, layout.stride, read), job_.weights[look], sums);
            }
            if constexpr (Advances) {
                const Phasor<Floats> value = advance(sums);
                if (finished != nullptr) {
                    store(value.re, finished + bin);
                    store(value.im, finished + job_.to.layout.stride + bin);
                }
            }
            CW_UNROLL
            for (int tap = 0; tap < sar::mergeTaps; ++tap) {
                sums_[bin / lanes][tap] = sums[tap];
            }
        }
    }

    const sar::Merge& job_;
    Vec3 center_;
    int firstBin_;
    int bins_;
    int parent_;
    const float* from_;
    float* to_;
    int planned_ = 0;
    std::array<Shift, std::size_t{2} * mostLooks> shifts_{};
    std::array<MergeSums<Floats>, mostBins / lanes> sums_;
};

void mergeRows(const sar::Merge& job, int threads) {
    const int regions = static_cast<int>(job.to.regions.size());
    const int bins = job.to.layout.bins;
    const int parts = std::max(divideUp(bins, mostBins), divideUp(2 * threads, regions));
    const int width = roundUp(divideUp(bins, parts), 16);
    // Siblings read the same bins, so they come one after another.
    tbb::parallel_for(0, regions * divideUp(bins, width), [&](int task) HWY_ATTR {
        const int first = task / regions * width;
        Stretch(job, task % regions, first, std::min(width, bins - first)).run();
    });
}

} // namespace
} // namespace cw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cw {

HWY_EXPORT(mergeRows);

void cpu::merge(const sar::Merge& job, tbb::task_arena& arena) {
    arena.execute([&] { HWY_DYNAMIC_DISPATCH(mergeRows)(job, arena.max_concurrency()); });
}

} // namespace cw
#endif
