#pragma once

#include <vector>

namespace cw::burst {

/// Whatever is switched off, each channel loses its level and is scaled by its noise.
struct CleanSettings {
    /// Whether outlying samples and spectra are clipped or filled.
    bool clip = true;
    /// Whether channels are masked where they misbehave.
    bool findBadChannels = true;
    /// Whether each spectrum loses its mean.
    bool zeroDm = true;
    /// The samples over which a channel's level is averaged. Bursts near this width lose S/N.
    double baselineSamples = 16384;
    /// Channels that are masked throughout, as indices into the band.
    std::vector<int> masked{};
    /// The most dispersed burst that is to be told from interference.
    double highestDm = 0;

    bool operator==(const CleanSettings&) const = default;
};

} // namespace cw::burst
