#pragma once

// Loops over complex samples that the host runs whatever the back end.

#include "core/base/numbers.hpp"

#include <cstdint>
#include <span>

namespace cw::cpu {

/// out[i] = in[i] scale exp(j 2 pi (start + step i)). They may be the same.
void mix(std::span<const Complex> in, double start, double step, float scale, Complex* out);

/// sum[i] += a[i] b[i]
void addProducts(std::span<const Complex> a, const Complex* b, Complex* sum);

/// sum[i] += in[i] factor
void addScaled(std::span<const Complex> in, Complex factor, Complex* sum);

/// sum[i] += |in[i]|²
void addPowers(std::span<const Complex> in, float* sum);

/// The sum of a[i] conj(b[i]).
Complex correlate(std::span<const Complex> a, const Complex* b);

/// Adds amplitude Random::complexNormal(first + i) of the stream with this key. The indices must
/// not cross a multiple of 2^32.
void addNoise(std::uint64_t key, std::uint64_t first, float amplitude, std::span<Complex> samples);

/// Rounds and clips each part, as a converter does. Unsigned counts have their zero at 128.
void toCounts(std::span<const Complex> in, std::uint8_t* out);
void toCounts(std::span<const Complex> in, std::int16_t* out);

} // namespace cw::cpu
