#pragma once

// Four floats at a time, in the compiler's own vectors. The demodulator's rows are too short to pay
// for a choice of instruction set.

#include "core/base/portable.hpp"

#include <cmath>
#include <cstring>

namespace cw::transponder {

using Four = float __attribute__((vector_size(16)));

CW_INLINE Four fourAt(const float* from) {
    Four values;
    std::memcpy(&values, from, sizeof values);
    return values;
}

CW_INLINE void putFour(Four values, float* to) {
    std::memcpy(to, &values, sizeof values);
}

CW_INLINE Four fourOf(float value) {
    return Four{value, value, value, value};
}

CW_INLINE Four lesser(Four a, Four b) {
    return a < b ? a : b;
}

CW_INLINE Four greater(Four a, Four b) {
    return a > b ? a : b;
}

/// 1 where a < b, and else 0.
CW_INLINE Four isBelow(Four a, Four b) {
    return a < b ? fourOf(1) : fourOf(0);
}

CW_INLINE Four rootsOf(Four values) {
    return Four{std::sqrt(values[0]), std::sqrt(values[1]), std::sqrt(values[2]),
                std::sqrt(values[3])};
}

CW_INLINE float totalOf(Four values) {
    return (values[0] + values[1]) + (values[2] + values[3]);
}

} // namespace cw::transponder
