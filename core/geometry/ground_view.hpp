#pragma once

#include <optional>

namespace cw {

/// A sphere seen from above, in a plane through its centre. Look angles are from nadir, in radians;
/// those beyond the horizon count as the horizon's.
struct GroundView {
    double height = 0;
    /// One over the sphere's radius; zero for flat ground.
    double curvature = 0;

    [[nodiscard]] double horizon() const;
    [[nodiscard]] double incidenceAt(double look) const;
    [[nodiscard]] double rangeAt(double look) const;
    /// Along the ground from nadir.
    [[nodiscard]] double arcTo(double look) const;
    /// Nothing if no visible ground is that far away.
    [[nodiscard]] std::optional<double> lookAtRange(double range) const;
};

} // namespace cw
