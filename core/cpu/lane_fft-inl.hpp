// Moves values into and out of a LaneFft's layout. Included after vector_lanes-inl.hpp.

// GCC 12 merges the subscripts of arrays that differ in size, and then mistakes their bounds.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Warray-bounds"
#include "core/radar/engine/fft-inl.hpp"
#pragma GCC diagnostic pop

/// The floats of one value.
inline constexpr std::ptrdiff_t valueFloats = std::ptrdiff_t{2} * lanes;

using Square = std::array<Floats, lanes>;
using PhasorSquare = std::array<Phasor<Floats>, lanes>;

CW_INLINE Phasor<Floats> zeroPhasor() {
    return {splat<Floats>(0), splat<Floats>(0)};
}

CW_INLINE Phasor<Floats> splatPhasor(Complex value) {
    return {splat<Floats>(value.real()), splat<Floats>(value.imag())};
}

CW_INLINE Phasor<Floats> loadValue(const float* values, std::ptrdiff_t index) {
    return {load(values + index * valueFloats), load(values + index * valueFloats + lanes)};
}

CW_INLINE void storeValue(Phasor<Floats> value, float* values, std::ptrdiff_t index) {
    store(value.re, values + index * valueFloats);
    store(value.im, values + index * valueFloats + lanes);
}

/// Reads a row of `count` numbers from `at` on, as if it had zeros beyond both ends.
CW_INLINE Phasor<Floats> loadWithin(const Complex* row, std::ptrdiff_t at, std::ptrdiff_t count) {
    if (at >= 0 && at + lanes <= count) [[likely]] {
        return load(row + at);
    }
    if (at <= -lanes || at >= count) {
        return zeroPhasor();
    }
    std::array<Complex, lanes> padded{};
    const std::ptrdiff_t first = std::max<std::ptrdiff_t>(at, 0);
    std::copy(row + first, row + std::min(at + lanes, count), padded.begin() + (first - at));
    return load(padded.data());
}

/// Each round rotates the bits of the index (row, lane) by one.
CW_INLINE void transpose(Square& rows) {
    CW_UNROLL
    for (int round = 0; round < std::countr_zero<unsigned>(lanes); ++round) {
        const Square former = rows;
        CW_UNROLL
        for (std::size_t i = 0; i < lanes / 2; ++i) {
            rows[i] = hn::ConcatEven(FloatTag(), former[2 * i + 1], former[2 * i]);
            rows[i + lanes / 2] = hn::ConcatOdd(FloatTag(), former[2 * i + 1], former[2 * i]);
        }
    }
}

CW_INLINE void transpose(PhasorSquare& rows) {
    Square re;
    Square im;
    CW_UNROLL
    for (int i = 0; i < lanes; ++i) {
        re[i] = rows[i].re;
        im[i] = rows[i].im;
    }
    transpose(re);
    transpose(im);
    CW_UNROLL
    for (int i = 0; i < lanes; ++i) {
        rows[i] = {re[i], im[i]};
    }
}
