#pragma once

#include "core/geometry/geodetic.hpp"
#include "core/io/maps.hpp"

namespace cw::lunar {

/// An oblique cylindrical map of the lunar sphere, whose equator follows a track. In metres, x runs
/// along the track and y to its left. It is the conformal one, Mercator's, since GeoTIFF can name
/// no other.
struct TrackProjection {
    static constexpr double radius = lunarSphere.equatorial;

    /// Centred under `middle`, with its equator parallel to `direction` there.
    TrackProjection(Vec3 middle, Vec3 direction);

    /// A unit vector from the Moon's centre.
    [[nodiscard]] Vec3 upAt(double x, double y) const;
    /// Of the ground under a position.
    [[nodiscard]] maps::Point toMap(Vec3 position) const;
    /// As PROJ and GDAL take it.
    [[nodiscard]] std::string definition() const;

    /// Unit vectors in the Moon's frame: to the map's origin, and along x and y there.
    Vec3 center;
    Vec3 along;
    Vec3 pole;
};

/// On the lunar sphere, which needs none of toGeodetic's iterating.
inline Geodetic sphericalOf(Vec3 p) {
    return {std::atan2(p.z, std::sqrt(p.x * p.x + p.y * p.y)), std::atan2(p.y, p.x),
            length(p) - TrackProjection::radius};
}

} // namespace cw::lunar
