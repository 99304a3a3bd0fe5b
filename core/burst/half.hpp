#pragma once

#include <cstdint>

namespace cw::burst {

/// An IEEE half-precision number. Noise hides its rounding, and it halves what kernels move.
enum class Half : std::uint16_t {};

/// One value at a time, for the host. Kernels have their own instructions for it.
Half toHalf(float value);
float toFloat(Half value);

} // namespace cw::burst
