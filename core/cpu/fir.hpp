#pragma once

#include "core/base/numbers.hpp"

#include <span>

namespace cw::cpu {

/// out[n] = sum over t of taps[t] in[n + t]. `in` holds the samples that this takes.
void correlate(std::span<const float> taps, const Complex* in, std::span<Complex> out);

} // namespace cw::cpu
