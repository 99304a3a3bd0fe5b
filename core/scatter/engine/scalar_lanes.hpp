#pragma once

// The lanes of core/base/scalar_lanes.hpp, with what scattering adds to them.

#include "core/base/scalar_lanes.hpp"
#include "core/scatter/edges/wedge.hpp"

namespace cw::scalar {

CW_INLINE float absolute(float x) {
    return std::fabs(x);
}
// On the host, fmin and fmax are calls. If `a` is NaN, both ways give `b`.
CW_INLINE float least(float a, float b) {
#ifdef __CUDA_ARCH__
    return fminf(a, b);
#else
    return a < b ? a : b;
#endif
}
CW_INLINE float most(float a, float b) {
#ifdef __CUDA_ARCH__
    return fmaxf(a, b);
#else
    return a > b ? a : b;
#endif
}

/// In any lane of a packet, which on a GPU is a whole warp.
CW_INLINE bool anyBelow(float a, float b) {
#ifdef __CUDA_ARCH__
    return __any_sync(~0U, a < b) != 0;
#else
    return a < b;
#endif
}

#include "core/scatter/engine/vector-inl.hpp"
// After the vectors.
#include "core/scatter/engine/fresnel-inl.hpp"

} // namespace cw::scalar
