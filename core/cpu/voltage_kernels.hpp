#pragma once

// The inner loops that simulate voltages and turn them into spectra, for any back end's host.

#include "core/base/numbers.hpp"

#include <cstdint>
#include <span>

namespace cw::cpu {

/// addMeanPowers may read this many values past those that it uses. It is whole cache lines.
inline constexpr int voltagePadding = 8;

/// Dispersion by `dm`, less the delay at `center`; a negative one undoes it. Bin i lies
/// `first + i * step` hertz from the centre on the sky, so a lower sideband has a negative step.
struct Chirp {
    double dm = 0;
    double center = 0;
    double first = 0;
    double step = 0;
};

/// `out` may be the bins themselves.
void applyChirp(const Chirp& chirp, std::span<const Complex> bins, Complex* out);

void addProducts(const Complex* a, const Complex* b, int count, Complex* sums);

/// Adds each power over `average` to a mean. The first mean already has `done` of its values.
void addMeanPowers(std::span<const Complex> values, int done, int average, float* means);

/// What Random::complexNormal gives, to rounding, from the index `first` on.
void fillNormal(std::uint64_t key, std::uint64_t first, std::span<Complex> out);

} // namespace cw::cpu
