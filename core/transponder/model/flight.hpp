#pragma once

#include "core/geometry/geodetic.hpp"
#include "core/transponder/model/simulation.hpp"

namespace cw::transponder {

/// An aircraft's path: a line of constant heading over the ellipsoid.
class Flight {
public:
    Flight(const Simulation& simulation, const SimulatedAircraft& aircraft);

    [[nodiscard]] Whereabouts at(double time) const;
    /// In metres a second. It ends at the limits of what a transponder can report.
    [[nodiscard]] double climbAt(double time) const;

private:
    Vec3 receiver_;
    Compass compass_;
    Geodetic start_;
    double east_;
    double north_;
    double climb_;
};

} // namespace cw::transponder
