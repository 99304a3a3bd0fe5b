#include "core/cpu/highway.hpp"
#include "core/cpu/sar_kernels.hpp"
#include "core/signal/fft.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/compressor.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cw::HWY_NAMESPACE {
namespace {

#include "core/cpu/vector_lanes-inl.hpp"

class Compressor final : public sar::Compressor {
public:
    Compressor(const sar::CompressionPlan& plan, tbb::task_arena& arena)
        : plan_(plan), arena_(arena), fft_(plan.fftSize, FftSign::inverse) {}

    void compress(const Complex* samples, std::span<const sar::ProfileSource> sources,
                  float* profiles) override {
        arena_.execute([&] {
            tbb::parallel_for(std::size_t{0}, sources.size(), [&](std::size_t look) {
                compressLook(samples, sources[look], profiles + look * plan_.layout.floats(),
                             workspaces_.local());
            });
        });
    }

private:
    struct Workspace {
        AlignedVector<Complex> spectrum;
        AlignedVector<Complex> delays;
        AlignedVector<Complex> window;
    };

    void compressLook(const Complex* samples, const sar::ProfileSource& source, float* profile,
                      Workspace& work) const {
        const int count = plan_.frequencies;
        const int below = plan_.centerIndex;
        const Complex* row = samples + static_cast<std::size_t>(source.row) * count;
        const Complex* filter = &plan_.filter[static_cast<std::size_t>(source.transmitter) * count];
        work.spectrum.assign(plan_.fftSize, {});
        work.delays.resize(plan_.fftSize);
        multiplyAdd(row + below, filter + below, count - below, work.spectrum.data());
        multiplyAdd(row, filter, below, work.spectrum.data() + plan_.fftSize - below);
        fft_(work.spectrum, work.delays);

        if (plan_.upsampler.factor == 1) {
            crop(work.delays.data(), source, profile);
            return;
        }
        work.window.resize(plan_.coarseCount + sar::profileTaps);
        int at = source.firstCoarse;
        for (Complex& value : work.window) {
            value = source.weight * work.delays[at];
            at = at + 1 == plan_.fftSize ? 0 : at + 1;
        }
        upsample<sar::profileTaps>(plan_.upsampler, work.window.data(), plan_.coarseCount, profile,
                                   profile + plan_.layout.stride);
    }

    void crop(const Complex* delays, const sar::ProfileSource& source, float* re) const {
        float* im = re + plan_.layout.stride;
        int at = source.firstCoarse;
        for (int bin = 0; bin < plan_.coarseCount;) {
            if (at + lanes <= plan_.fftSize && bin + lanes <= plan_.coarseCount) {
                const Phasor<Floats> values =
                    scaled(load(delays + at), splat<Floats>(source.weight));
                store(values.re, re + bin);
                store(values.im, im + bin);
                bin += lanes;
                at += lanes;
            } else {
                re[bin] = source.weight * delays[at].real();
                im[bin++] = source.weight * delays[at++].imag();
            }
            at = at == plan_.fftSize ? 0 : at;
        }
    }

    const sar::CompressionPlan& plan_;
    tbb::task_arena& arena_;
    Fft fft_;
    tbb::enumerable_thread_specific<Workspace> workspaces_;
};

std::unique_ptr<sar::Compressor> makeCompressor(const sar::CompressionPlan& plan,
                                                tbb::task_arena& arena) {
    return std::make_unique<Compressor>(plan, arena);
}

} // namespace
} // namespace cw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cw {

HWY_EXPORT(makeCompressor);

std::unique_ptr<sar::Compressor> cpu::makeCompressor(const sar::CompressionPlan& plan,
                                                     tbb::task_arena& arena) {
    return HWY_DYNAMIC_DISPATCH(makeCompressor)(plan, arena);
}

} // namespace cw
#endif
