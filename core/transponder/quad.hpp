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

inline void putQuad(Quad quad, void* first) {
    std::memcpy(first, &quad, sizeof quad);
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

} // namespace cw::transponder
