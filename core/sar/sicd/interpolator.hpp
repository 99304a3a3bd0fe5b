#pragma once

#include "core/base/axis.hpp"
#include "core/base/numbers.hpp"

#include <span>
#include <vector>

namespace cw::sar::sicd {

/// A sinc under a window that is as steep as the room between a band and its alias allows.
/// Polynomials have their coefficients from the constant up.
class Interpolator {
public:
    static constexpr std::ptrdiff_t taps = 24;
    /// Places are rounded to so many in a pixel.
    static constexpr std::ptrdiff_t fractions = 1024;

    /// For a band that takes this share of the sampling rate, around zero.
    explicit Interpolator(double fill);

    /// out[i] is a line's value at the index place(along.at(i)), which keeps half the taps from its
    /// ends. `line` is that of out[0], and each further one lies `pitch` after the last.
    void operator()(std::span<const Complex> line, std::ptrdiff_t pitch,
                    std::span<const double> place, const Axis& along, Complex* out) const;

private:
    /// [fraction of a pixel][tap][real and imaginary part]
    std::vector<float> weights_;
};

/// Multiplies values[i] by exp(j 2 pi turns(along.at(i))).
void turnAlong(std::span<const double> turns, const Axis& along, Complex* values);

} // namespace cw::sar::sicd
