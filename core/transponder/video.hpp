#pragma once

#include "core/base/numbers.hpp"

#include <span>

namespace cw::transponder {

/// A stretch of the receiver's filtered and decimated channels, in host memory. 1 is full scale.
struct Video {
    /// The time of its first sample, in seconds. The filter's delay has been taken out.
    double start = 0;
    /// From 2e6 to below 16e6.
    double rate = 0;
    std::span<const Complex> sum;
    /// Empty with one channel.
    std::span<const Complex> difference{};
    std::span<const Complex> control{};
    /// The mean power of the sum's noise.
    float noise = 0;
};

} // namespace cw::transponder
