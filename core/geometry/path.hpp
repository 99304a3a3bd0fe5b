#pragma once

#include "core/geometry/geodetic.hpp"

#include <functional>
#include <optional>

namespace cw {

/// A platform at one moment, in the frame that turns with the body.
struct Motion {
    Vec3 position;
    Vec3 velocity;
    /// A unit vector opposite to nadir.
    Vec3 up;
};

/// Time in seconds; the target is seen as asked at time 0.
using Path = std::function<Motion(double time)>;

/// Components along the velocity, to its right, and up at right angles to both.
struct TrackVector {
    double along = 0;
    double across = 0;
    double up = 0;
};

class TrackFrame {
public:
    explicit TrackFrame(const Motion& motion);

    [[nodiscard]] Vec3 toWorld(TrackVector v) const {
        return v.along * along_ + v.across * across_ + v.up * up_;
    }
    [[nodiscard]] TrackVector fromWorld(Vec3 v) const {
        return {dot(v, along_), dot(v, across_), dot(v, up_)};
    }

private:
    Vec3 along_;
    Vec3 across_;
    Vec3 up_;
};

enum class Side { right, left };

/// How a platform sees its target, in radians.
struct View {
    /// From nadir.
    double look = 0;
    /// Forward from the plane of zero Doppler.
    double squint = 0;
    Side side = Side::right;
};

/// A unit vector; nothing if the squint is too large for the look angle.
std::optional<Vec3> lineOfSight(const Motion& motion, const View& view);

/// The inverse of lineOfSight.
View viewOf(const Motion& motion, Vec3 target);

/// Level flight above the plane that touches the ground at the target.
struct Flight {
    double height = 0;
    double speed = 0;
    /// At time 0, in radians clockwise from north.
    double heading = 0;
};

/// The squint must be smaller than the look angle.
Path straightPath(Geodetic target, const Flight& flight, const View& view);
/// A circle about the target's vertical, so without squint.
Path circularPath(Geodetic target, const Flight& flight, double look, Side side);

} // namespace cw
