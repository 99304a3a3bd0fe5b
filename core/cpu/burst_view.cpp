#include "core/burst/view/picture_kernel.hpp"
#include "core/cpu/burst_kernels.hpp"
#include "core/cpu/highway.hpp"
#include "core/cpu/workers.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/burst_view.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cw::HWY_NAMESPACE {
namespace {

#include "core/cpu/vector_lanes-inl.hpp"
// After the lanes.
#include "core/cpu/half_lanes-inl.hpp"

void keepRow(const float* sums, const float* counts, int columns, burst::Half* out) {
    const auto largest = splat<Floats>(burst::largestKept);
    int column = 0;
    for (; column + lanes <= columns; column += lanes) {
        // A sum without a count is 0.
        const Floats value =
            hn::LoadU(FloatTag(), sums + column) *
            inverseRoot(hn::Max(hn::LoadU(FloatTag(), counts + column), splat<Floats>(1)));
        store(hn::Clamp(value, hn::Neg(largest), largest), out + column);
    }
    for (; column < columns; ++column) {
        out[column] = burst::toHalf(burst::keptValue(sums[column], counts[column]));
    }
}

} // namespace
} // namespace cw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cw {

HWY_EXPORT(keepRow);

namespace {

class CpuPictureKernel final : public burst::PictureKernel {
public:
    explicit CpuPictureKernel(tbb::task_arena& arena) : workers_(arena, 1) {}

    void keep(const burst::OpenCutout& cutout, const burst::ChannelRows& rows, int first) override {
        const int columns = cutout.request.columns;
        workers_.run(cutout.rows, columns, [&](std::ptrdiff_t row, float* /*scratch*/) {
            HWY_DYNAMIC_DISPATCH(keepRow)
            (cutout.sums() + row * columns, cutout.counts() + row * columns, columns,
             rows.at(static_cast<int>(row), first));
        });
    }

    std::shared_ptr<const Raster> spectrogram(RasterInfo info, const burst::SpectrogramCells& cells,
                                              std::span<const int> edges) override {
        return hostSpectrogram(std::move(info), cells, edges);
    }

private:
    cpu::Workers workers_;
};

} // namespace

std::unique_ptr<burst::PictureKernel> cpu::makePictureKernel(tbb::task_arena& arena) {
    return std::make_unique<CpuPictureKernel>(arena);
}

} // namespace cw
#endif
