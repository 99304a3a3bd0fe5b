#include "core/cpu/voltage_kernels.hpp"

#include "core/burst/band.hpp"
#include "core/cpu/highway.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/voltage_kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cw::HWY_NAMESPACE {
namespace {

#include "core/cpu/vector_lanes-inl.hpp"

#include "core/cpu/lane_fft-inl.hpp"

// The phase is the integral of the delay over frequency (Hankins and Rickett 1975). It runs to
// millions of turns, so whole ones are dropped in double.
void chirpLanes(const cpu::Chirp& chirp, std::span<const Complex> bins, Complex* out) {
    const auto strength =
        splat<Doubles>((chirp.step < 0 ? -1 : 1) * burst::dispersionDelay(chirp.dm, chirp.center));
    const auto center = splat<Doubles>(chirp.center);
    const auto first = splat<Doubles>(chirp.first);
    const auto step = splat<Doubles>(chirp.step);
    const int count = static_cast<int>(bins.size());
    Doubles index = hn::Iota(DoubleTag(), 0);
    for (int i = 0; i < count; i += lanes) {
        std::array<Doubles, 2> fractions;
        for (Doubles& fraction : fractions) {
            const Doubles offset = mulAdd(index, step, first);
            const Doubles turns = strength * offset * offset / (center + offset);
            fraction = turns - nearest(turns);
            index = index + splat<Doubles>(lanes / 2);
        }
        store(times(loadWithin(bins.data(), i, count), unitPhasor(narrow(fractions))), out + i,
              count - i);
    }
}

void productLanes(const Complex* a, const Complex* b, int count, Complex* sums) {
    multiplyAdd(a, b, count, sums);
}

void powerLanes(std::span<const Complex> values, int done, int average, float* means) {
    const auto* parts = reinterpret_cast<const float*>(values.data());
    const float share = 1 / static_cast<float>(average);
    for (int left = static_cast<int>(values.size()); left > 0; done = 0) {
        const int count = std::min(left, average - done);
        const float* end = parts + std::ptrdiff_t{2} * count;
        auto sum = splat<Floats>(0);
        for (; end - parts > lanes; parts += lanes) {
            sum = mulAdd(load(parts), load(parts), sum);
        }
        const Floats last = hn::IfThenElseZero(hn::FirstN(FloatTag(), end - parts), load(parts));
        *means++ += share * hn::GetLane(hn::SumOfLanes(FloatTag(), mulAdd(last, last, sum)));
        parts = end;
        left -= count;
    }
}

void normalLanes(std::uint64_t key, std::uint64_t first, std::span<Complex> out) {
    using Bits = hn::Vec<BitsTag>;
    const int count = static_cast<int>(out.size());
    for (int i = 0; i < count; i += lanes, first += lanes) {
        const Bits low = splat<Bits>(first) + hn::Iota(BitsTag(), 0);
        // A true comparison is -1, which carries.
        const Bits high =
            splat<Bits>(first >> 32) - hn::VecFromMask(BitsTag(), low < splat<Bits>(first));
        store(complexNormal<Floats>(key, low, high), &out[i], count - i);
    }
}

} // namespace
} // namespace cw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cw {

HWY_EXPORT(chirpLanes);
HWY_EXPORT(productLanes);
HWY_EXPORT(powerLanes);
HWY_EXPORT(normalLanes);

void cpu::applyChirp(const Chirp& chirp, std::span<const Complex> bins, Complex* out) {
    HWY_DYNAMIC_DISPATCH(chirpLanes)(chirp, bins, out);
}

void cpu::addProducts(const Complex* a, const Complex* b, int count, Complex* sums) {
    HWY_DYNAMIC_DISPATCH(productLanes)(a, b, count, sums);
}

void cpu::addMeanPowers(std::span<const Complex> values, int done, int average, float* means) {
    HWY_DYNAMIC_DISPATCH(powerLanes)(values, done, average, means);
}

void cpu::fillNormal(std::uint64_t key, std::uint64_t first, std::span<Complex> out) {
    HWY_DYNAMIC_DISPATCH(normalLanes)(key, first, out);
}

} // namespace cw
#endif
