#pragma once

#include "core/base/raster.hpp"

#include <stop_token>

namespace cw {

inline constexpr std::size_t usualCoherenceWindow = 7;
inline constexpr std::size_t widestCoherenceWindow = 63;

struct Interference {
    /// The first raster's phase less the second's. Its amplitude is the root of the mean product's,
    /// so 0 dB means what it does in the first raster.
    std::shared_ptr<const Raster> interferogram;
    /// From 0 to 1. It is linear and has no unit.
    std::shared_ptr<const Raster> coherence;
};

/// Compares two complex rasters over a square of `window` cells a side around each cell; an even
/// window takes one more. The local fringes are followed, so they do not lower the coherence.
/// Cells that are not finite count as 0. The results have the first raster's axes, and the titles
/// "Interferogram" and "Coherence" followed by `suffix`. Throws InputError if the rasters' sizes
/// differ, or Cancelled. `onProgress` is called on the caller's thread.
Interference interfere(const Raster& first, const Raster& second, std::size_t window,
                       const std::string& suffix = {}, const std::stop_token& stop = {},
                       const std::function<void(double)>& onProgress = {});

/// The labels of the coherence of rasters with these.
RasterInfo coherenceInfo(RasterInfo info);

/// Whether a raster's values are fractions from 0 to 1, as a coherence's are.
inline bool holdsFractions(const RasterInfo& info) {
    return info.isLinear && info.reference.empty();
}

} // namespace cw
