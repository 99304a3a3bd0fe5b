#pragma once

#include <cstdint>
#include <vector>

namespace cw {
class Scenario;
}

namespace cw::burst {

struct SourceInfo;

/// A rectangle of the spectrogram. Channels are indices into the band.
struct MaskedPatch {
    std::int64_t firstSample = 0;
    std::int64_t endSample = 0;
    int firstChannel = 0;
    int endChannel = 0;

    bool operator==(const MaskedPatch&) const = default;
};

/// Whatever is switched off, each channel loses its level and is scaled by its noise.
struct CleanSettings {
    /// Whether outlying samples are filled.
    bool clip = true;
    /// In standard deviations.
    float threshold = 6;
    /// Whether channels are masked where they misbehave.
    bool findBadChannels = true;
    /// Whether each spectrum loses its mean.
    bool zeroDm = true;
    /// The samples over which a channel's level is averaged. Bursts near this width lose S/N.
    double baselineSamples = 16384;
    /// Channels that are masked throughout, as ascending indices into the band.
    std::vector<int> masked{};
    std::vector<MaskedPatch> patches{};
    /// The most dispersed burst that is to be told from interference.
    double highestDm = 0;
    /// Whether a spectrum is scaled up for what is masked in it. Cut-outs count their samples
    /// instead, and need each to have unit noise.
    bool makesUpForMasks = true;

    bool operator==(const CleanSettings&) const = default;
};

/// For a search up to `highestDm`, with boxcars of up to `widest` samples. The source's dead
/// channels are masked too, and too few channels get no zero-DM filter. Throws FieldError.
CleanSettings cleanSettingsOf(const Scenario& scenario, const SourceInfo& source, double highestDm,
                              double widest = 0);

} // namespace cw::burst
