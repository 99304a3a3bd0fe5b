#pragma once

#include "core/lunar/grid/track_projection.hpp"
#include "core/sar/ground.hpp"
#include "core/sar/terrain/elevation.hpp"

namespace cw::lunar {

/// The ground under a track's map: an elevation model, or a sphere.
class TrackGround final : public sar::Ground {
public:
    /// Without a model, the ground lies `level` above the lunar sphere.
    TrackGround(const TrackProjection& projection, std::shared_ptr<const sar::Elevation> elevation,
                double level)
        : projection_(projection), elevation_(std::move(elevation)), level_(level) {}

    void place(const Axis& x, const Axis& y, std::span<Vec3> positions) const override;

    [[nodiscard]] const TrackProjection& projection() const { return projection_; }
    /// The horizontal plane through the ground at (x, y), with the map's coordinates.
    [[nodiscard]] Surface planeAt(double x, double y) const;

private:
    void raise(const Axis& x, const Axis& y, std::span<Vec3> directions) const;

    TrackProjection projection_;
    std::shared_ptr<const sar::Elevation> elevation_;
    double level_;
};

} // namespace cw::lunar
