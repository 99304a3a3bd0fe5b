#pragma once

#include "core/burst/band.hpp"

#include <span>

namespace cw::bench {

/// The best S/N that brute force gets on `dms` near the arrival `sample`, with the search's
/// boxcars. `spectra` are [sample][channel] with a known level and noise, and hold all of those
/// sweeps.
double bruteForceSnr(const burst::Band& band, std::span<const std::uint8_t> spectra, double level,
                     double noise, std::span<const double> dms, std::int64_t sample, int reach);

} // namespace cw::bench
