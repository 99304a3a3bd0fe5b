#pragma once

#include "core/burst/source.hpp"

namespace cw::burst {

/// A few channels can be 0 or repeat by chance, so it takes this many values to tell a gap.
inline constexpr int valuesToAGap = 64;

/// Sets `lost` to 1 for each of `count` spectra that is all zeros, or the same as its neighbour.
void markLost(const SpectrumLayout& layout, const std::byte* spectra, int count,
              std::uint8_t* lost);

} // namespace cw::burst
