#pragma once

#include "core/base/numbers.hpp"
#include "core/base/vec3.hpp"

namespace cw::lunar {

/// H is receiver 0 and V is receiver 1.
inline constexpr std::size_t polarisations = 2;

/// An echo of a circular wave. An odd number of bounces has V = jH, and is all in the opposite
/// sense. So with S1 = |H|² + |V|² and S4 = -2 Im(H conj(V)), CPR = (S1 - S4) / (S1 + S4).
struct Jones {
    Complex h;
    Complex v;

    static Jones ofCircular(Complex opposite, Complex same) {
        constexpr float scale = std::numbers::sqrt2_v<float> / 2;
        const Complex difference = scale * (opposite - same);
        return {scale * (opposite + same), {-difference.imag(), difference.real()}};
    }
    [[nodiscard]] Complex operator[](std::size_t receiver) const { return receiver == 0 ? h : v; }
};

/// A point that the scenario lists.
struct Target {
    Vec3 position;
    /// In metres: |h|² + |v|² is its cross-section.
    Jones response;
};

} // namespace cw::lunar
