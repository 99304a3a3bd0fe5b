#include "core/cpu/long_fft.hpp"

#include "core/cpu/highway.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/long_fft.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cw::HWY_NAMESPACE {
namespace {

#include "core/cpu/vector_lanes-inl.hpp"

#include "core/cpu/lane_fft-inl.hpp"

int countLanes() {
    return lanes;
}

/// Swapping the parts before and after a transform inverts it.
CW_INLINE Phasor<Floats> swappedIf(bool swaps, Phasor<Floats> value) {
    return swaps ? Phasor<Floats>{value.im, value.re} : value;
}

// Lane l transforms the samples l, l + lanes, ... and a short transform across the lanes joins
// them.
void transformLanes(const cpu::LaneFft& fft, bool inverse, Complex* in, Complex* out) {
    const std::ptrdiff_t length = fft.size();
    auto* values = reinterpret_cast<float*>(in);
    for (std::ptrdiff_t t = 0; t < length; ++t) {
        storeValue(swappedIf(inverse, load(in + t * lanes)), values, t);
    }
    fft.toScrambled(values);
    const Floats step = hn::Iota(FloatTag(), 0) / splat<Floats>(-length * lanes);
    for (int first = 0; first < length; first += lanes) {
        PhasorSquare square;
        CW_UNROLL
        for (int i = 0; i < lanes; ++i) {
            const Floats turns = step * splat<Floats>(first + i);
            square[i] =
                times(loadValue(values, fft.slot(first + i)), unitPhasor(turns - nearest(turns)));
        }
        transpose(square);
        const auto joined = smallFft<-1>(square);
        CW_UNROLL
        for (int part = 0; part < lanes; ++part) {
            store(swappedIf(inverse, joined[part]), out + part * length + first);
        }
    }
}

} // namespace
} // namespace cw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cw {

HWY_EXPORT(countLanes);
HWY_EXPORT(transformLanes);

cpu::LongFft::LongFft(std::size_t size, FftSign sign) : sign_(sign) {
    constexpr std::size_t shortest = 256;
    if (size >= shortest && std::has_single_bit(size)) {
        lanes_.emplace(static_cast<int>(size) / HWY_DYNAMIC_DISPATCH(countLanes)());
    } else {
        other_.emplace(size, sign);
    }
}

void cpu::LongFft::operator()(Complex* in, Complex* out) const {
    if (lanes_) {
        HWY_DYNAMIC_DISPATCH(transformLanes)(*lanes_, sign_ == FftSign::inverse, in, out);
    } else if (other_) {
        (*other_)(in, out);
    }
}

} // namespace cw
#endif
