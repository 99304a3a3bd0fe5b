#include "core/cpu/lane_fft.hpp"

#include "core/cpu/highway.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/lane_fft.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cw::HWY_NAMESPACE {
namespace {

#include "core/cpu/vector_lanes-inl.hpp"

#include "core/cpu/lane_fft-inl.hpp"

using Pass = cpu::LaneFft::Pass;

template <int Size>
void transformSmall(float* values, int count) {
    for (; count > 0; --count, values += Size * valueFloats) {
        std::array<Phasor<Floats>, Size> in;
        CW_UNROLL
        for (int t = 0; t < Size; ++t) {
            in[t] = loadValue(values, t);
        }
        const auto out = smallFft<-1>(in);
        CW_UNROLL
        for (int k = 0; k < Size; ++k) {
            storeValue(out[k], values, k);
        }
    }
}

template <int Radix, bool Scrambles>
void butterflies(const Pass& pass, float* values) {
    const std::ptrdiff_t length = pass.length;
    const Complex* twiddle = pass.twiddles.data();
    for (std::ptrdiff_t k = 0; k < length; ++k, values += valueFloats) {
        std::array<Phasor<Floats>, Radix> in;
        CW_UNROLL
        for (int part = 0; part < Radix; ++part) {
            const Phasor<Floats> value = loadValue(values, part * length);
            in[part] = Scrambles || part == 0 ? value : times(value, splatPhasor(*twiddle++));
        }
        const auto out = smallFft<-1>(in);
        CW_UNROLL
        for (int part = 0; part < Radix; ++part) {
            storeValue(Scrambles && part > 0 ? times(out[part], splatPhasor(*twiddle++))
                                             : out[part],
                       values, part * length);
        }
    }
}

/// Depth first, so that only the longest passes of a long transform leave the cache.
template <bool Scrambles>
// NOLINTNEXTLINE(misc-no-recursion): one level for each pass
void transform(const Pass* pass, float* values) {
    constexpr std::array small{transformSmall<1>, transformSmall<2>, transformSmall<4>,
                               transformSmall<8>, transformSmall<16>};
    if (pass->length == 1) {
        small[std::countr_zero<unsigned>(pass->radix)](values, 1);
        return;
    }
    const auto apply = pass->radix == 8 ? butterflies<8, Scrambles> : butterflies<4, Scrambles>;
    if (Scrambles) {
        apply(*pass, values);
    }
    if (pass[1].length == 1) {
        small[std::countr_zero<unsigned>(pass->length)](values, pass->radix);
    } else {
        for (int part = 0; part < pass->radix; ++part) {
            transform<Scrambles>(pass + 1, values + part * valueFloats * pass->length);
        }
    }
    if (!Scrambles) {
        apply(*pass, values);
    }
}

auto transforms() {
    return std::array{&transform<false>, &transform<true>};
}

} // namespace
} // namespace cw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cw {

HWY_EXPORT(transforms);

cpu::LaneFft::LaneFft(int size) : slots_(size), transforms_(HWY_DYNAMIC_DISPATCH(transforms)()) {
    int whole = size;
    while (whole > 16) {
        const int radix = whole == 32 || whole == 256 ? 4 : 8;
        Pass& pass = passes_.emplace_back(Pass{radix, whole / radix, {}});
        for (int k = 0; k < pass.length; ++k) {
            for (int part = 1; part < radix; ++part) {
                pass.twiddles.emplace_back(std::polar(1.0, -twoPi * k * part / whole));
            }
        }
        whole = pass.length;
    }
    passes_.push_back({whole, 1, {}});
    for (int t = 0; t < size; ++t) {
        int rest = t;
        for (const Pass& pass : passes_) {
            slots_[t] += rest % pass.radix * pass.length;
            rest /= pass.radix;
        }
    }
}

} // namespace cw
#endif
