#pragma once

// A pulse is a few samples, which fill the smallest vector that every CPU has and no more.

#include "core/base/numbers.hpp"

#include <cstring>

namespace cw::transponder {

using Quad = float __attribute__((vector_size(16)));

inline Quad quadAt(const void* first) {
    Quad quad;
    std::memcpy(&quad, first, sizeof quad);
    return quad;
}

/// These three are of four samples.
inline Quad realsAt(const Complex* first) {
    return __builtin_shufflevector(quadAt(first), quadAt(first + 2), 0, 2, 4, 6);
}

inline Quad imaginariesAt(const Complex* first) {
    return __builtin_shufflevector(quadAt(first), quadAt(first + 2), 1, 3, 5, 7);
}

inline Quad powersAt(const Complex* first) {
    return realsAt(first) * realsAt(first) + imaginariesAt(first) * imaginariesAt(first);
}

inline Quad rootsOf(Quad quad) {
    return Quad{std::sqrt(quad[0]), std::sqrt(quad[1]), std::sqrt(quad[2]), std::sqrt(quad[3])};
}

inline float sumOf(Quad quad) {
    const Quad halves = quad + __builtin_shufflevector(quad, quad, 2, 3, 0, 1);
    return halves[0] + halves[1];
}

/// The sum of the powers of some samples.
inline float energyOf(const Complex* first, std::ptrdiff_t count) {
    const auto squaresAt = [&](std::ptrdiff_t i) { return quadAt(first + i) * quadAt(first + i); };
    Quad sums{};
    std::ptrdiff_t i = 0;
    for (; i + 7 < count; i += 8) {
        sums += (squaresAt(i) + squaresAt(i + 2)) + (squaresAt(i + 4) + squaresAt(i + 6));
    }
    for (; i + 1 < count; i += 2) {
        sums += squaresAt(i);
    }
    return sumOf(sums) + (count % 2 == 1 ? std::norm(first[count - 1]) : 0);
}

} // namespace cw::transponder
