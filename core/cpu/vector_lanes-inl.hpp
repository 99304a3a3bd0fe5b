// The lane operations of core/base/scalar_lanes.hpp for Highway's vectors. Highway compiles a file
// once for each instruction set, so this is included inside cw::HWY_NAMESPACE and has no guard.

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, 16>;
using IntTag = hn::RebindToSigned<FloatTag>;
using BitsTag = hn::RebindToUnsigned<FloatTag>;
using DoubleTag = hn::Repartition<double, FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;
using Doubles = hn::Vec<DoubleTag>;

inline constexpr int lanes = static_cast<int>(hn::MaxLanes(FloatTag()));

template <class V, class Number>
CW_INLINE V splat(Number value) {
    return hn::Set(hn::DFromV<V>(), static_cast<hn::TFromV<V>>(value));
}

template <class V>
CW_INLINE V mulAdd(V a, V b, V c) {
    return hn::MulAdd(a, b, c);
}

template <class V>
CW_INLINE V negMulAdd(V a, V b, V c) {
    return hn::NegMulAdd(a, b, c);
}

template <class V>
CW_INLINE V squareRoot(V x) {
    return hn::Sqrt(x);
}

template <class V>
CW_INLINE V nearest(V x) {
    return hn::Round(x);
}

CW_INLINE Floats inverseRoot(Floats x) {
    return splat<Floats>(1) / hn::Sqrt(x);
}
CW_INLINE Floats quotient(Floats a, Floats b) {
    return a / b;
}
CW_INLINE Floats naturalLog(Floats x) {
    return hn::Log(FloatTag(), x);
}

CW_INLINE Floats selectBelow(Floats x, Floats limit, Floats below, Floats otherwise) {
    return hn::IfThenElse(x < limit, below, otherwise);
}

CW_INLINE hn::Vec<BitsTag> rotateLeft(hn::Vec<BitsTag> x, int bits) {
    return hn::ShiftLeftSame(x, bits) | hn::ShiftRightSame(x, 32 - bits);
}

CW_INLINE Floats upperBits(hn::Vec<BitsTag> x) {
    return hn::ConvertTo(FloatTag(), hn::BitCast(IntTag(), hn::ShiftRight<1>(x)));
}

template <class... Rest>
CW_INLINE Floats horner(Floats x, float first, Rest... rest) {
    if constexpr (sizeof...(rest) == 0) {
        return splat<Floats>(first);
    } else {
        return mulAdd(horner(x, rest...), x, splat<Floats>(first));
    }
}

inline constexpr float fullAngle = 1;

// These polynomials are Chebyshev fits of sin(2 pi x) and cos(2 pi x) over |x| <= 1/2.
// NOLINTBEGIN(modernize-use-std-numbers)
CW_INLINE void quickSinCos(Floats angle, Floats& sine, Floats& cosine) {
    const Floats x = angle - nearest(angle);
    const Floats square = x * x;
    sine = x * horner(square, 6.28305409F, -41.3311229F, 81.3654986F, -74.4709775F, 32.7689024F);
    cosine = horner(square, 0.999959021F, -19.7309424F, 64.6714418F, -82.3908063F, 45.6210511F);
}

CW_INLINE void sinCosTurns(Floats x, Floats& sine, Floats& cosine) {
    const Floats square = x * x;
    sine = x * horner(square, 6.28318279F, -41.3414194F, 81.5961388F, -76.5796879F, 41.2037436F,
                      -12.2688599F);
    cosine = horner(square, 0.999999211F, -19.7389804F, 64.9286574F, -85.2716215F, 58.7904921F,
                    -21.0711056F);
}
// NOLINTEND(modernize-use-std-numbers)

#include "core/base/complex-inl.hpp"
#include "core/base/random-inl.hpp"
#include "core/base/range-inl.hpp"

CW_INLINE Floats load(const float* from) {
    return hn::LoadU(FloatTag(), from);
}
CW_INLINE Doubles load(const double* from) {
    return hn::LoadU(DoubleTag(), from);
}
CW_INLINE void store(Floats values, float* to) {
    hn::StoreU(values, FloatTag(), to);
}

/// Asks for a vector's worth of values, which need not exist, to be brought to the second cache.
template <class T>
CW_INLINE void prefetch(const T* values) {
    CW_UNROLL
    for (int i = 0; i < lanes; i += 64 / sizeof(T)) {
        __builtin_prefetch(values + i, 0, 2);
    }
}

/// Reads no more than `count` values, which is above zero. The other lanes get `filler`.
CW_INLINE Floats loadUpTo(const float* from, int count, float filler) {
    if (count >= lanes) [[likely]] {
        return load(from);
    }
    std::array<float, lanes> all;
    std::fill(std::copy_n(from, count, all.begin()), all.end(), filler);
    return load(all.data());
}

CW_INLINE Phasor<Floats> load(const Complex* from) {
    Phasor<Floats> values;
    hn::LoadInterleaved2(FloatTag(), reinterpret_cast<const float*>(from), values.re, values.im);
    return values;
}

CW_INLINE void store(Phasor<Floats> values, Complex* to) {
    hn::StoreInterleaved2(values.re, values.im, FloatTag(), reinterpret_cast<float*>(to));
}

/// Stores no more than `room` values.
CW_INLINE void store(Phasor<Floats> values, Complex* to, int room) {
    if (room >= lanes) {
        store(values, to);
    } else {
        std::array<Complex, lanes> all;
        store(values, all.data());
        std::copy_n(all.begin(), room, to);
    }
}

CW_INLINE void multiplyAdd(const Complex* a, const Complex* b, int count, Complex* sum) {
    int i = 0;
    for (; i + lanes <= count; i += lanes) {
        store(timesPlus(load(a + i), load(b + i), load(sum + i)), sum + i);
    }
    for (; i < count; ++i) {
        sum[i] += a[i] * b[i];
    }
}

/// whole - less, for a whole number in [0, 2^23). A conversion would also check for overflow.
CW_INLINE Ints toInts(Floats whole, int less = 0) {
    return hn::BitCast(IntTag(), whole + splat<Floats>(0x1p23F)) -
           splat<Ints>(std::bit_cast<int>(0x1p23F) + less);
}

/// Two vectors of doubles fill one of floats.
CW_INLINE Floats narrow(const std::array<Doubles, 2>& halves) {
    const hn::Half<FloatTag> half;
    return hn::Combine(FloatTag(), hn::DemoteTo(half, halves[1]), hn::DemoteTo(half, halves[0]));
}

/// Writes factor * count values, and up to a vector more, as rows of real and imaginary parts.
template <int Taps>
CW_INLINE void upsample(const Upsampler& filter, const Complex* coarse, int count, float* re,
                        float* im) {
    // Where the factor is no multiple of the lanes, the pass for the lower phases mends the
    // overlap.
    for (int phase = roundUp(filter.factor, lanes) - lanes; phase >= 0; phase -= lanes) {
        std::array<Floats, Taps> weights;
        for (int tap = 0; tap < Taps; ++tap) {
            weights[tap] = load(&filter.weights[tap * filter.stride + phase]);
        }
        for (std::ptrdiff_t j = 0, at = phase, step = filter.factor; j < count; ++j, at += step) {
            Phasor<Floats> sum{weights[0] * splat<Floats>(coarse[j].real()),
                               weights[0] * splat<Floats>(coarse[j].imag())};
            CW_UNROLL
            for (int tap = 1; tap < Taps; ++tap) {
                sum.re = mulAdd(weights[tap], splat<Floats>(coarse[j + tap].real()), sum.re);
                sum.im = mulAdd(weights[tap], splat<Floats>(coarse[j + tap].imag()), sum.im);
            }
            store(sum.re, re + at);
            store(sum.im, im + at);
        }
    }
}
