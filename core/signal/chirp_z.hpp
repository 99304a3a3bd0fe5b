#pragma once

#include "core/base/axis.hpp"
#include "core/base/numbers.hpp"

#include <span>
#include <vector>

namespace cw {

/// exp(j 2 pi turns), which keeps its digits however many turns there are.
inline Complex phasor(double turns) {
    return std::polar(1.0F, static_cast<float>(twoPi * (turns - std::floor(turns))));
}

/// The sum over i of samples[i] exp(-j 2 pi f[k] t[i]), for any two even spacings.
std::vector<Complex> chirpZ(std::span<const Complex> samples, const Axis& t, const Axis& f);

} // namespace cw
