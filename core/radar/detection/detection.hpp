#pragma once

#include "core/radar/design/design.hpp"
#include "core/radar/engine/chain.hpp"

namespace cw::radar {

/// One target as one burst sees it, in the map where it is strongest.
struct Sighting {
    std::size_t frame = 0;
    std::size_t burst = 0;
    std::size_t beam = 0;
    std::size_t hypothesis = 0;
    /// On that map's axes, and so perhaps folded.
    double range = 0;
    double velocity = 0;
    /// The peak's power, and that of the noise around it.
    double power = 0;
    double background = 0;
    /// What the powers in the neighbouring hypotheses suggest: the folds to add to the velocity,
    /// and the acceleration.
    int velocityFolds = 0;
    double acceleration = 0;
    /// How far motion has spread the peak to each side, in metres and in metres a second.
    double rangeSpread = 0;
    double velocitySpread = 0;
};

/// One target in one frame.
struct Detection {
    std::size_t frame = 0;
    /// The middle of the frame's bursts, to which the range and velocity refer.
    double time = 0;
    double range = 0;
    double velocity = 0;
    double acceleration = 0;
    /// In decibels: the mean, over the bursts that saw it, of its peak's power above the noise.
    double snr = 0;
    /// In radians; NaN unless the channels are beams.
    double azimuth = 0;
    /// One from each burst that saw it, the strongest first.
    std::vector<Sighting> sightings;
};

/// The time of a frame's detections.
double middleOfFrame(const Sensor& sensor, std::size_t frame);

/// Clusters the crossings of the block that `chain` has just processed into one sighting for each
/// target and beam, leaving out the sidelobes of stronger ones.
std::vector<Sighting> findSightings(const Design& design, const Block& block, const Chain& chain,
                                    std::span<const Cell> crossings);

/// Joins all the sightings of one frame across beams, and resolves their ambiguities
/// across the pulse rates. The strongest comes first.
std::vector<Detection> resolveFrame(const Design& design, std::span<const Sighting> sightings);

} // namespace cw::radar
