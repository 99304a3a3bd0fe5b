#pragma once

// At a wrong DM a burst's channels arrive apart, so it shows as a bow-tie in DM and time. What a
// stronger burst's bow-tie accounts for is not a burst of its own.

#include "core/burst/band.hpp"
#include "core/burst/detection/candidate.hpp"
#include "core/io/packing.hpp"

#include <span>

namespace cw::burst {

/// A boxcar that found something. Times are in samples.
struct Spot {
    double snr = 0;
    double dm = 0;
    /// Its centre at channel 0.
    double sample = 0;
    /// With the sweep within a channel.
    double width = 0;
    /// Its hits, and the samples that they span.
    std::int64_t members = 0;
    std::int64_t firstSample = 0;
    std::int64_t lastSample = 0;
    /// If it is known, the share of its signal in each row of `channelsPerRow` channels.
    std::vector<float> spectrum{};
    int channelsPerRow = 0;

    void absorb(const Spot& other);
    [[nodiscard]] Candidate candidate(const Band& band) const;
};

void listMembers(auto& transfer, Is<Spot> auto& spot) {
    transfer(spot.snr, spot.dm, spot.sample, spot.width, spot.members, spot.firstSample,
             spot.lastSample, spot.spectrum, spot.channelsPerRow);
}

/// A strict order, with the stronger first.
bool isStronger(const Spot& one, const Spot& other);

/// Band::smear, but 0 for a time series.
double smearIn(const Band& band, double dm, int channel);
/// A burst's width in the middle of the band, from its own.
double smearedWidth(const Band& band, double dm, double width);

struct Merging {
    /// It stops at the first burst beyond these.
    std::size_t mostBursts = SIZE_MAX;
    /// Whether a wide spot also yields to the weaker, narrow ones that make it up.
    bool splitsTrains = false;
};

struct Merged {
    /// The ascending indices of the spots that remain.
    std::vector<std::size_t> bursts{};
    /// The S/N at which it stopped, if it did.
    double stoppedAt = 0;
};

/// Lets each burst absorb the spots that it accounts for. They are sorted by isStronger.
Merged mergeBowTies(std::span<Spot> spots, const Band& band, const Merging& merging);

} // namespace cw::burst
