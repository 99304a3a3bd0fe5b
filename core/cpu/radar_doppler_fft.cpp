#include "core/cpu/highway.hpp"
#include "core/cpu/lane_fft.hpp"
#include "core/cpu/radar_kernels.hpp"
#include "core/cpu/workers.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/radar_doppler_fft.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cw::HWY_NAMESPACE {
namespace {

#include "core/cpu/vector_lanes-inl.hpp"

#include "core/cpu/lane_fft-inl.hpp"

using radar::ChainPlan;

/// Neighbouring ranges lie in the lanes.
class DopplerFft final : public radar::DopplerFilter {
public:
    DopplerFft(const ChainPlan& plan, tbb::task_arena& arena)
        : plan_(plan), fft_(plan.dopplers), workers_(arena, valueFloats * plan.dopplers) {}

    void apply(const Complex* profiles, int streams, float* maps) override {
        const std::ptrdiff_t strips = divideUp(plan_.ranges, lanes);
        const std::ptrdiff_t filters = plan_.range.count();
        workers_.run(streams / plan_.looks * filters * strips, 20.0 * plan_.dopplers * plan_.looks,
                     [&](std::ptrdiff_t task, float* scratch) {
                         const std::ptrdiff_t map = task / strips;
                         const std::ptrdiff_t range = task % strips * lanes;
                         for (int look = 0; look < plan_.looks; ++look) {
                             const std::ptrdiff_t stream = map / filters * plan_.looks + look;
                             const std::ptrdiff_t profile = stream * filters + map % filters;
                             transform(profiles + profile * plan_.profileSize() + range, scratch);
                             addPowers(scratch, look, maps + map * plan_.mapSize() + range);
                         }
                     });
    }

private:
    /// The cells to prefetch ahead, since the processor cannot follow so many rows by itself.
    static constexpr int ahead = 32;

    void transform(const Complex* profile, float* values) const {
        const int pulses = plan_.pulses;
        const int stride = plan_.stride();
        const float* window = plan_.fft.window.data();
        for (int q = 0; q < pulses; ++q, profile += stride) {

            prefetch(profile + ahead);
            storeValue(scaled(load(profile), splat<Floats>(window[q])), values, fft_.slot(q));
        }
        for (int q = pulses; q < plan_.dopplers; ++q) {
            storeValue(zeroPhasor(), values, fft_.slot(q));
        }
        fft_.fromScrambled(values);
    }

    void addPowers(const float* values, int look, float* map) const {
        const int dopplers = plan_.dopplers;
        const int stride = plan_.stride();
        const float* gain = plan_.fft.gain.data();
        const float share = 1 / static_cast<float>(plan_.looks);
        for (int d = 0; d < dopplers; ++d, map += stride) {
            prefetch(map + ahead);
            const Floats power =
                squaredModulus(loadValue(values, (dopplers / 2 - d) & (dopplers - 1)));
            store(mulAdd(power, splat<Floats>(gain[d] * share),
                         look == 0 ? splat<Floats>(0) : load(map)),
                  map);
        }
    }

    const ChainPlan& plan_;
    cpu::LaneFft fft_;
    cpu::Workers workers_;
};

std::unique_ptr<radar::DopplerFilter> makeDopplerFft(const ChainPlan& plan,
                                                     tbb::task_arena& arena) {
    return std::make_unique<DopplerFft>(plan, arena);
}

} // namespace
} // namespace cw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cw {

HWY_EXPORT(makeDopplerFft);

std::unique_ptr<radar::DopplerFilter> cpu::makeDopplerFft(const radar::ChainPlan& plan,
                                                          tbb::task_arena& arena) {
    return HWY_DYNAMIC_DISPATCH(makeDopplerFft)(plan, arena);
}

} // namespace cw
#endif
