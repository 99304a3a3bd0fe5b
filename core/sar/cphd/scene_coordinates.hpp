#pragma once

// A CPHD file's image area coordinates, and what it describes in them.

#include "core/sar/cphd/nga_xml.hpp"

namespace cw::sar::cphd {

/// Metres along the image area's axes, with z = 0.
using AreaPoint = Vec3;

struct Area {
    AreaPoint low;
    AreaPoint high;

    [[nodiscard]] AreaPoint middle() const { return 0.5 * (low + high); }
    [[nodiscard]] bool contains(AreaPoint point) const {
        return point.x >= low.x && point.x <= high.x && point.y >= low.y && point.y <= high.y;
    }
    /// Clockwise, seen from above.
    [[nodiscard]] std::array<AreaPoint, 4> corners() const {
        return {low, {low.x, high.y}, high, {high.x, low.y}};
    }
};

Area readArea(XmlElement element);

/// The reference surface: a plane, or one of constant height above the ellipsoid.
class SceneCoordinates {
public:
    SceneCoordinates() = default;
    /// Throws InputError.
    explicit SceneCoordinates(XmlElement element);

    [[nodiscard]] Vec3 at(AreaPoint point) const;
    /// The surface's point above or below a position.
    [[nodiscard]] AreaPoint locate(Vec3 position) const;

private:
    bool planar_ = true;
    /// In metres or, unless planar, as latitude, longitude and height.
    Vec3 origin_;
    Vec3 xAxis_;
    Vec3 yAxis_;
};

/// When the beam lights each point: the middle of that time, and its length.
struct Dwell {
    nga::Polynomial2 centre;
    nga::Polynomial2 length;

    /// Whether parts of the area are lit at notably different times.
    [[nodiscard]] bool sweeps(const Area& area) const;
    /// The strip that a pulse lights, seen from its receiver. Only for a dwell that sweeps.
    [[nodiscard]] Beam beamAt(double time, Vec3 receiver, const SceneCoordinates& scene,
                              const Area& area) const;
};

} // namespace cw::sar::cphd
