#pragma once

// Light time is solved in axes that move with the Moon's centre and do not turn. They are inertial
// but for an acceleration that lengthens both paths alike, by 2 mm.

#include "core/lunar/model/header.hpp"
#include "core/lunar/model/sight.hpp"

namespace cw::lunar {

/// A path's delay in seconds, and its rate of change.
struct Delay {
    double value = 0;
    double rate = 0;

    /// Of a path that is longer by `extra` and changes alike, when its own pulse arrives.
    [[nodiscard]] Delay shifted(double extra) const { return {value + extra + rate * extra, rate}; }
};

/// One pulse's way to the receiver over the boresight's place on the ground.
struct EchoPath {
    Sight sight;
    Delay delay;
    /// When it arrives.
    double time = 0;
};

/// Times are those of arrival at the receiver, in true seconds from the first sample.
class Geometry {
public:
    /// The header outlives it. Level ground lies `groundHeight` above the lunar sphere.
    Geometry(const Header& header, double groundHeight);

    [[nodiscard]] const Header& header() const { return *header_; }
    [[nodiscard]] double groundHeight() const { return groundHeight_; }

    [[nodiscard]] Vec3 receiver(double time) const;
    [[nodiscard]] Vec3 velocity(double time) const;
    [[nodiscard]] double directDelay(double time) const;
    [[nodiscard]] Delay direct(double time) const;
    /// When what left the station at `departure` arrives by the direct path.
    [[nodiscard]] double arrival(double departure) const;
    [[nodiscard]] double echoDelay(Vec3 place, double time) const;
    /// Of the pulse that arrives by the direct path at `time`.
    [[nodiscard]] EchoPath echo(double time) const;
    /// How fast the boresight's echo changes its frequency against the direct signal, in Hz/s.
    [[nodiscard]] double dopplerRate(double time) const;

    /// Where a ray meets level ground, or else the horizon beneath it.
    [[nodiscard]] Vec3 onGround(Vec3 from, Vec3 direction) const;
    /// Round the edge of a beam.
    [[nodiscard]] std::vector<Vec3> outline(Vec3 from, const sar::Beam& beam) const;

private:
    /// Moon-fixed places from which straight lines to `place` are as long as the light's path.
    struct Ends {
        Vec3 tx;
        Vec3 rx;
    };

    [[nodiscard]] Vec3 interpolate(const std::vector<Vec3>& column, double time) const;
    [[nodiscard]] Vec3 stationSeenFrom(Vec3 place, double time) const;
    [[nodiscard]] Ends endsOf(Vec3 place, double time) const;
    void pointAntenna(Sight& sight) const;

    const Header* header_;
    double groundHeight_;
    double usualLightTime_ = 0;
};

} // namespace cw::lunar
