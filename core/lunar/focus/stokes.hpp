#pragma once

#include "core/base/numbers.hpp"

#include <algorithm>
#include <limits>

namespace cw::lunar {

inline constexpr float noData = std::numeric_limits<float>::quiet_NaN();

/// The Stokes parameters of an echo of a circular wave. The signs are those of Jones: a mirror
/// returns s4 = s1, all in the opposite sense.
struct Stokes {
    float s1 = 0;
    float s2 = 0;
    float s3 = 0;
    float s4 = 0;

    static Stokes of(Complex h, Complex v) {
        const float powerH = h.real() * h.real() + h.imag() * h.imag();
        const float powerV = v.real() * v.real() + v.imag() * v.imag();
        return {powerH + powerV, powerH - powerV, 2 * (h.real() * v.real() + h.imag() * v.imag()),
                2 * (h.real() * v.imag() - h.imag() * v.real())};
    }

    void add(const Stokes& other, float weight) {
        s1 += weight * other.s1;
        s2 += weight * other.s2;
        s3 += weight * other.s3;
        s4 += weight * other.s4;
    }

    [[nodiscard]] bool hasData() const { return !std::isnan(s1); }
    [[nodiscard]] float sameSense() const { return std::max(0.5F * (s1 - s4), 0.0F); }
    [[nodiscard]] float oppositeSense() const { return std::max(0.5F * (s1 + s4), 0.0F); }
    /// The circular polarisation ratio. It stops where rounding hides the opposite sense.
    [[nodiscard]] float ratio() const {
        return sameSense() / std::max(oppositeSense(), std::numeric_limits<float>::epsilon() * s1);
    }
};

inline constexpr Stokes noStokes{noData, noData, noData, noData};

/// The mean of some looks.
struct Average {
    Stokes sum;
    float looks = 0;

    void add(const Stokes& look, float weight = 1) {
        sum.add(look, weight);
        ++looks;
    }
    /// No data unless there are `fewest` looks.
    [[nodiscard]] Stokes mean(float fewest = 1) const {
        return looks < fewest
                   ? noStokes
                   : Stokes{sum.s1 / looks, sum.s2 / looks, sum.s3 / looks, sum.s4 / looks};
    }
};

} // namespace cw::lunar
