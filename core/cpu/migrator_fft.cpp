#include "core/cpu/migrator_fft.hpp"

#include "core/cpu/highway.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/migrator_fft.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cw::HWY_NAMESPACE {
namespace {

#include "core/cpu/vector_lanes-inl.hpp"

#include "core/cpu/lane_fft-inl.hpp"

using Pass = cpu::LaneFft::Pass;

/// Splits a transform into `Radix` of the pass's length. They are short enough to sum directly.
template <int Radix>
void split(const Pass& pass, float* values) {
    std::array<Phasor<Floats>, Radix> roots;
    for (int i = 0; i < Radix; ++i) {
        roots[i] = splatPhasor(Complex(std::polar(1.0, -twoPi * i / Radix)));
    }
    const std::ptrdiff_t length = pass.length;
    const Complex* twiddle = pass.twiddles.data();
    for (std::ptrdiff_t k = 0; k < length; ++k, values += valueFloats) {
        std::array<Phasor<Floats>, Radix> in;
        CW_UNROLL
        for (int t = 0; t < Radix; ++t) {
            in[t] = loadValue(values, t * length);
        }
        CW_UNROLL
        for (int part = 0; part < Radix; ++part) {
            Phasor<Floats> sum = in[0];
            CW_UNROLL
            for (int t = 1; t < Radix; ++t) {
                sum = part == 0 ? plus(sum, in[t]) : timesPlus(in[t], roots[part * t % Radix], sum);
            }
            storeValue(part == 0 ? sum : times(sum, splatPhasor(*twiddle++)), values,
                       part * length);
        }
    }
}

// NOLINTNEXTLINE(misc-no-recursion): one level for each pass
void transformMixed(std::span<const Pass> passes, const cpu::LaneFft& rest, float* values) {
    if (passes.empty()) {
        rest.toScrambled(values);
        return;
    }
    const Pass& pass = passes.front();
    (pass.radix == 3 ? split<3> : split<5>)(pass, values);
    for (int part = 0; part < pass.radix; ++part) {
        transformMixed(passes.subspan(1), rest, values + part * valueFloats * pass.length);
    }
}

auto mixedTransform() {
    return &transformMixed;
}

} // namespace
} // namespace cw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cw {

HWY_EXPORT(mixedTransform);

cpu::MixedLaneFft::MixedLaneFft(int size)
    : rest_(1 << std::countr_zero(static_cast<unsigned>(size))), slots_(size),
      transform_(HWY_DYNAMIC_DISPATCH(mixedTransform)()) {
    for (int whole = size; whole > rest_.size(); whole = passes_.back().length) {
        const int radix = whole % 3 == 0 ? 3 : 5;
        LaneFft::Pass& pass = passes_.emplace_back(LaneFft::Pass{radix, whole / radix, {}});
        for (int k = 0; k < pass.length; ++k) {
            for (int part = 1; part < radix; ++part) {
                pass.twiddles.emplace_back(std::polar(1.0, -twoPi * k * part / whole));
            }
        }
    }
    for (int index = 0; index < size; ++index) {
        int rest = index;
        for (const LaneFft::Pass& pass : passes_) {
            slots_[index] += rest % pass.radix * pass.length;
            rest /= pass.radix;
        }
        slots_[index] += rest_.slot(rest);
    }
}

} // namespace cw
#endif
