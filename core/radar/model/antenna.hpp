#pragma once

#include "core/scenario/scenario.hpp"

namespace cw::radar {

/// Equal beams of a uniformly lit rectangle. Each sends and receives through its own pattern.
struct Antenna {
    /// Throws FieldError.
    Antenna(const Scenario& scenario, double wavelength);

    /// One way, in amplitude, and 1 on the beam's axis.
    [[nodiscard]] double pattern(std::size_t beam, double azimuth) const;
    /// The integrals of the two-way power pattern over azimuth and over elevation.
    [[nodiscard]] double azimuthSpan() const;
    [[nodiscard]] double elevationSpan() const;

    /// As a ratio of powers.
    double gain = 0;
    /// The sides, in wavelengths.
    double length = 0;
    double height = 0;
    std::vector<double> azimuths;
};

} // namespace cw::radar
