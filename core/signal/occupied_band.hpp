#pragma once

#include "core/base/numbers.hpp"
#include "core/signal/taper.hpp"

#include <span>
#include <utility>

namespace cw {

/// Of spectra with `count` samples each, one after another: the first sample at which any is within
/// 10 dB of its typical power, and how many there are up to the last such one.
std::pair<std::size_t, std::size_t> occupiedSamples(std::span<const Complex> spectra,
                                                    std::size_t count);

/// `count` weights: the window over `width` of them from `first`, and zero outside. No window
/// leaves every sample in.
std::vector<double> bandWeights(Taper window, std::size_t count, std::size_t first,
                                std::size_t width);

/// The same over the occupied samples.
std::vector<double> occupiedWeights(std::span<const Complex> spectra, std::size_t count,
                                    Taper window);

} // namespace cw
