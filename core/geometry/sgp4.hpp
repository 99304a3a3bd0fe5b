#pragma once

#include "core/base/vec3.hpp"
#include "core/geometry/instant.hpp"

#include <array>

namespace cw {

/// Metres and metres a second.
struct State {
    Vec3 position;
    Vec3 velocity;
};

/// The mean elements of a two-line element set, in radians.
struct MeanElements {
    /// Names the satellite in messages.
    std::string name;
    Instant epoch;
    double inclination = 0;
    double ascendingNode = 0;
    double eccentricity = 0;
    double argumentOfPerigee = 0;
    double meanAnomaly = 0;
    /// Kozai's, in rad/s.
    double meanMotion = 0;
    /// B*, per Earth radius.
    double drag = 0;
};

/// The near-Earth SGP4 model on WGS-72: Spacetrack Report 3, as corrected in AIAA 2006-6753.
class Sgp4 {
public:
    /// Throws InputError for a period of 225 minutes or more, which needs the deep-space terms.
    explicit Sgp4(MeanElements elements);

    /// In the TEME frame, `time` seconds after the epoch. Throws InputError once it has decayed.
    [[nodiscard]] State operator()(double time) const;

private:
    /// Elements at one moment, with lengths in Earth radii.
    struct Drifted {
        double axis;
        double eccentricity;
        double perigee;
        double node;
        /// The mean anomaly plus the argument of perigee.
        double latitude;
    };

    void prepareGravity();
    void prepareDrag();
    [[nodiscard]] Drifted drifted(double time) const;
    [[noreturn]] void decayed(double time) const;

    MeanElements start_;
    double cosine_;
    double sine_;
    /// Brouwer's mean motion, and the semi-major axis that goes with it.
    double motion_ = 0;
    double axis_ = 0;
    double anomalyRate_ = 0;
    double perigeeRate_ = 0;
    double nodeRate_ = 0;
    double nodeDrag_ = 0;
    double perigeeDrag_ = 0;
    double anomalyDrag_ = 0;
    double eta_ = 0;
    /// B* C4 and B* C5.
    double eccentricityDrag_ = 0;
    double eccentricitySwing_ = 0;
    /// The coefficients of t to t⁴ in the root of the axis, and of t² to t⁵ in the longitude.
    std::array<double, 4> shrinking_{};
    std::array<double, 4> gaining_{};
};

} // namespace cw
