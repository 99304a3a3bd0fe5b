#pragma once

#include "core/burst/band.hpp"
#include "core/burst/detection/candidate.hpp"

namespace cw::burst {

/// What a scope is to show. Times are in seconds from the start of the whole recording, at the
/// band's channel 0.
struct Aim {
    /// The middle of the pictures. They may reach past either end of the recording.
    double time = 0;
    double span = 1;
    double dm = 0;
    /// If not, each channel only loses its level and is scaled by its noise.
    bool cleaned = true;
    /// A column holds a power of two of samples: the fewest that need no more columns than this.
    /// Columns lie on a fixed grid, so that noise stays as it is while the pictures scroll.
    int columns = 512;
    /// The most sub-bands of a spectrogram. Fewer show a fainter burst.
    int rows = 64;
    /// The boxcar of the series and of the plane. With 0 it is the one that gives the highest peak.
    double width = 0;
    /// Where the spectrum is taken. NaN means at the series' peak.
    double pulseTime = NAN;
    /// Whether the raw spectrogram goes on until the sweep has left the band.
    bool wholeSweep = false;

    bool operator==(const Aim&) const = default;
};

/// Centres a burst, with columns and rows as coarse as it takes to see it.
Aim aimAt(const Candidate& burst, const Band& band);

/// The bursts to be marked on pictures.
struct Sightings {
    std::vector<Candidate> found{};
    /// What the scenario put there. Only `time`, `dm` and `width` count.
    std::vector<Candidate> known{};
};

} // namespace cw::burst
