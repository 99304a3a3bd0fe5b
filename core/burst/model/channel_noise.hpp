#pragma once

#include "core/burst/source.hpp"

namespace cw::burst {

/// A stretch of a source as floats, in the source's order of channels.
void readFloats(const Source& source, std::int64_t first, std::span<float> spectra);

/// For each of those spectra, 1 if it lies in a gap.
std::vector<std::uint8_t> lostAmong(std::span<const float> spectra, int channels);

/// The standard deviation of each channel of the band, from short stretches all over a source.
/// Drift, impulses and spells of interference leave it alone. It is 0 for dead and constant
/// channels.
std::vector<float> measureNoise(const Source& source);

} // namespace cw::burst
