#pragma once

#include "core/sar/collection.hpp"
#include "core/sar/ground.hpp"
#include "core/sar/model/bounds.hpp"

namespace cw::sar {

/// How terrain brightens, dims and hides a scene, as the radars see it at the middle pulse. Each
/// figure is an amplitude: a mean over the transmitters times one over the receivers.
class Lighting {
public:
    /// `ground` has the coordinates of `plane`, and the scene lies within `scene`.
    Lighting(const Ground& ground, const Surface& plane, const Bounds& scene,
             const Collection& collection);

    /// For a patch, over what the same cell of level ground would give.
    [[nodiscard]] double ofGround(Vec3 position) const;
    /// For a point this far above the ground: 1 in full view, and 0 in shadow.
    [[nodiscard]] double ofPoint(Vec3 position, double height) const;

private:
    /// The ground's heights over the plane, in a square.
    struct Relief {
        Relief(const Ground& ground, const Surface& plane, Vec3 middle, double side);

        [[nodiscard]] bool holds(Vec3 point) const;
        [[nodiscard]] double heightAt(double atX, double atY) const;

        Axis x;
        Axis y;
        std::vector<float> heights;
        double highest = 0;
        double steepest = 0;
    };

    /// Antennas in nearly one direction, and their share of the transmitters and of the receivers.
    struct Viewer {
        Vec3 position;
        double sends = 0;
        double hears = 0;
    };

    [[nodiscard]] Vec3 onPlane(Vec3 position) const;
    void addViewers(std::span<const Vec3> positions, std::size_t pulses, double Viewer::* share);
    [[nodiscard]] bool sees(Vec3 from, Vec3 viewer) const;
    template <class OneWay>
    [[nodiscard]] double bothWays(Vec3 point, const OneWay& oneWay) const;

    Surface plane_;
    std::vector<Viewer> viewers_;
    /// The first covers the scene, and each further one more of what may cast a shadow on it.
    std::vector<Relief> reliefs_;
};

} // namespace cw::sar
