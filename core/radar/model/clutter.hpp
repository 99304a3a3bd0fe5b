#pragma once

#include "core/radar/model/antenna.hpp"
#include "core/radar/model/fading.hpp"
#include "core/radar/model/transceiver.hpp"

namespace cw::radar {

/// Ground or rain: scatterers that fill the beam between two ranges, with Gaussian velocities.
struct Layer {
    /// The share of each metre's echo that is left, for the edges fade over a tenth of the depth.
    [[nodiscard]] double presence(double range) const;
    /// The mean power of the patches whose echoes start in each cell, in the unit of the noise.
    /// Pulsed cells start at -span; FMCW has one for each sample.
    [[nodiscard]] std::vector<double> cellPowers(const Transceiver& radar, std::size_t burst) const;
    [[nodiscard]] Fading fading(const BurstTiming& timing) const;

    std::string name;
    /// A metre at range R gives an ideal SNR of strength / R^falloff, as if it were one target.
    double strength = 0;
    int falloff = 0;
    double nearRange = 0;
    double farRange = 0;
    double velocity = 0;
    double spread = 0;
};

/// `unitSnr` is the ideal SNR of 1 m² at 1 m. Throws FieldError.
std::vector<Layer> readClutter(const Scenario& scenario, const Transceiver& radar,
                               const Antenna& antenna, double unitSnr);

} // namespace cw::radar
