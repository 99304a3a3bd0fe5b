#pragma once

#include "core/base/axis.hpp"
#include "core/base/vec3.hpp"

#include <array>
#include <span>
#include <vector>

namespace cw {

/// Cubic splines with even knots, fitted by least squares to values at uneven places. A light
/// penalty on third differences (Eilers and Marx, 1996) carries them across gaps and past the ends.
class SmoothingSpline {
public:
    /// The places lie between the second knot and the last but one.
    SmoothingSpline(const Axis& knots, std::span<const double> places);

    /// Gives the curve at every knot, and leaves in `values` how far each is from it.
    [[nodiscard]] std::vector<Vec3> fit(std::span<Vec3> values) const;

private:
    /// A place's four basis functions, from `first` on.
    struct Basis {
        std::size_t first;
        std::array<double, 4> weights;
    };

    void add(std::size_t first, const std::array<double, 4>& weights, double scale);
    void factorize();

    std::vector<Basis> bases_;
    /// [row][distance to the right of the diagonal]: the normal matrix, and then its L D L^T.
    std::vector<std::array<double, 4>> band_;
};

} // namespace cw
