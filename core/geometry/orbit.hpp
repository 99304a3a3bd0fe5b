#pragma once

#include "core/geometry/path.hpp"

#include <cstddef>
#include <variant>

namespace cw {

/// WGS84's values, in m³/s² and rad/s.
inline constexpr double earthGravity = 3.986004418e14;
inline constexpr double earthRotationRate = 7.292115e-5;

/// A neighbour's motion about a reference orbit of the same period, in metres. With
/// a = phase + mean motion x time, and to first order in the eccentricity, the neighbour is
///     along + 2 radial sin(a) ahead, across sin(a) to the right, and radial cos(a) below.
struct RelativeOrbit {
    double along = 0;
    double radial = 0;
    double across = 0;
    double phase = 0;
};

/// Metres and radians. Inertial and Earth-fixed axes coincide at time 0.
struct OrbitElements {
    double semiMajorAxis = 0;
    double eccentricity = 0;
    double inclination = 0;
    double argumentOfPerigee = 0;
    double ascendingNode = 0;
    /// At time 0.
    double meanAnomaly = 0;
};

/// Two-body motion about the Earth.
class Orbit {
public:
    explicit Orbit(const OrbitElements& elements);

    /// Earth-fixed.
    [[nodiscard]] Motion operator()(double time) const;
    [[nodiscard]] Orbit neighbour(const RelativeOrbit& relative) const;

private:
    double semiMajorAxis_;
    double eccentricity_;
    double meanAnomaly_;
    /// Unit vectors in the orbit's plane.
    Vec3 toPerigee_;
    Vec3 pastPerigee_;
};

/// An inertial state as seen from the Earth once that has turned by `angle`.
Motion earthFixed(Vec3 position, Vec3 velocity, double angle);

/// Of the Keplerian orbit through this Earth-fixed motion, in rad/s.
double meanMotionOf(const Motion& motion);

/// A neighbour of any orbit, which keeps to RelativeOrbit's equations.
Path neighbourOf(Path reference, const RelativeOrbit& relative);

enum class Pass { ascending, descending };

inline Pass passOf(const Motion& motion) {
    return motion.velocity.z > 0 ? Pass::ascending : Pass::descending;
}

/// The latitudes that a view does reach; none at all if `lowest` is above `highest`.
struct LatitudeSpan {
    double lowest = 0;
    double highest = 0;
};

/// Chooses the node and the anomaly so that `target` is seen with `view` at time 0. A latitude
/// that the view only grazes, such as the single one of an equatorial orbit, may be 0.01° off.
std::variant<Orbit, LatitudeSpan> placeOrbit(OrbitElements elements, Geodetic target,
                                             const View& view, Pass pass);

enum class FormationShape { pearls, pendulum, cartwheel, helix };

struct Formation {
    FormationShape shape = FormationShape::pearls;
    std::size_t members = 1;
    /// Along the track between neighbours, for pearls and pendulum.
    double spacing = 0;
    /// The pendulum's swing between neighbours, or the radial amplitude of cartwheel and helix.
    double amplitude = 0;
    double phase = 0;

    [[nodiscard]] RelativeOrbit member(std::size_t index) const;
};

} // namespace cw
