#pragma once

#include "core/radar/detection/detection.hpp"

namespace cw::radar {

/// One target as all the beams of one burst see it.
struct Contact {
    /// From its strongest beam.
    Sighting sighting;
    /// In radians; NaN unless the channels are beams.
    double azimuth = 0;
    /// How closely its range, velocity and acceleration are known: about a standard deviation.
    double rangeDoubt = 0;
    double velocityDoubt = 0;
    double accelerationDoubt = 0;

    /// As a ratio of powers.
    [[nodiscard]] double snr() const {
        return std::max(sighting.power / sighting.background - 1, 0.1);
    }
};

/// A sighting's range, perhaps folded, without the shift that a velocity gives it.
inline double uncoupledRange(const Design& design, const Sighting& sighting, double velocity) {
    const BurstDesign& burst = design.bursts[sighting.burst];
    return sighting.range -
           burst.coupling * (velocity - burst.hypotheses[sighting.hypothesis].filterVelocity);
}

/// The velocity that one burst alone suggests.
inline double likelyVelocity(const Design& design, const Sighting& sighting) {
    return sighting.velocity +
           sighting.velocityFolds * design.bursts[sighting.burst].velocityFold();
}

/// Joins the sightings of one frame that are one target in several beams.
std::vector<Contact> joinBeams(const Design& design, std::span<const Sighting> sightings);

} // namespace cw::radar
