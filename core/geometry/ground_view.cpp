#include "core/geometry/ground_view.hpp"

#include <algorithm>
#include <cmath>

// The laws of sines and cosines, in forms that hold for flat ground too.

namespace cw {

double GroundView::horizon() const {
    return std::asin(1 / (1 + curvature * height));
}

double GroundView::incidenceAt(double look) const {
    return std::asin(std::clamp((1 + curvature * height) * std::sin(look), -1.0, 1.0));
}

double GroundView::rangeAt(double look) const {
    const double angle = std::min(std::abs(look), horizon());
    const double ratio = 1 + curvature * height;
    return height * (1 + ratio) / (ratio * std::cos(angle) + std::cos(incidenceAt(angle)));
}

double GroundView::arcTo(double look) const {
    const double angle = std::clamp(look, -horizon(), horizon());
    return curvature == 0 ? height * std::tan(angle) : (incidenceAt(angle) - angle) / curvature;
}

std::optional<double> GroundView::lookAtRange(double range) const {
    const double ratio = 1 + curvature * height;
    // Both are squared ranges, times the curvature.
    const double toHorizon = height * (1 + ratio);
    const double toGround = curvature * range * range;
    if (range <= height || toGround >= toHorizon) {
        return std::nullopt;
    }
    return std::acos((toHorizon + toGround) / (2 * ratio * range));
}

} // namespace cw
