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
    /// The peak's power, and that of the noise and clutter under it.
    double power = 0;
    double background = 0;
};

/// One target in one frame.
struct Detection {
    std::size_t frame = 0;
    /// The middle of the frame's bursts, to which the range and velocity refer.
    double time = 0;
    double range = 0;
    double velocity = 0;
    double acceleration = 0;
    /// In decibels.
    double snr = 0;
    /// In radians; NaN unless the channels are beams.
    double azimuth = 0;
    /// The bursts that saw it, the strongest first.
    std::vector<Sighting> sightings;
};

/// Clusters the crossings of the block that `chain` has just processed into one sighting for each
/// target and map, leaving out the sidelobes of stronger ones.
std::vector<Sighting> findSightings(const Design& design, const Block& block, const Chain& chain,
                                    std::span<const Cell> crossings);

/// Joins all the sightings of one frame across beams and hypotheses, and resolves their ambiguities
/// across the pulse rates. The strongest comes first.
std::vector<Detection> resolveFrame(const Design& design, std::span<const Sighting> sightings);

} // namespace cw::radar
