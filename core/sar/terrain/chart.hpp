#pragma once

#include "core/io/maps.hpp"

namespace cw::sar {

/// In the local frame, y and x stand for latitude and longitude, as in Elevation.
Geodetic placeOf(Frame frame, Vec3 position);

/// The line in space that an image's x and y stand for: along a plane's normal, or the vertical at
/// a point of a map. Both are in metres, whatever the map's own unit.
class Chart {
public:
    struct Spot {
        Vec3 position;
        Geodetic place;
        /// The change in position for a metre of height.
        Vec3 rise;
    };

    Chart(Frame frame, const Surface& plane) : frame_(frame), plane_(plane) {}
    /// On a geographic map x and y count from `centre`, at the scale that holds there.
    Chart(Frame frame, std::shared_ptr<const maps::Projection> map, Geodetic centre);

    [[nodiscard]] Frame frame() const { return frame_; }
    /// Null for a plane.
    [[nodiscard]] const maps::Projection* map() const { return map_.get(); }

    /// NaN where the line misses the body.
    [[nodiscard]] Spot at(double x, double y, double height) const;
    /// As x and y, with z = 0.
    [[nodiscard]] Vec3 coordinatesOf(Vec3 position) const;

    /// The metres in the map's unit, along each axis.
    [[nodiscard]] maps::Point scale() const { return scale_; }
    /// To and from the map's own unit. Without a map they change nothing.
    [[nodiscard]] maps::Point toMap(double x, double y) const;
    [[nodiscard]] Vec3 fromMap(maps::Point point) const;

private:
    Frame frame_;
    Surface plane_;
    std::shared_ptr<const maps::Projection> map_;
    maps::Point origin_;
    maps::Point scale_{1, 1};
};

/// The body with its surface raised.
Ellipsoid raised(const Ellipsoid& body, double height);

} // namespace cw::sar
