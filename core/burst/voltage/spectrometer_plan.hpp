#pragma once

#include "core/burst/voltage/voltages.hpp"

namespace cw::burst {

/// A fine channel's response falls from 1 to 0 over this share of its width, around each edge.
inline constexpr double fineRollOff = 0.125;

/// What is 0 is chosen from the voltages.
struct SpectrometerSettings {
    /// Removed within each fine channel.
    double dm = 0;
    /// In each coarse channel.
    int fineChannels = 0;
    /// The samples of a fine channel in one spectrum.
    int average = 0;
};

/// Spectra come in pieces, and each piece from overlapping segments that begin with it. So no value
/// depends on how the spectra are read.
struct SpectrometerPlan {
    SpectrometerSettings settings;
    Band band;
    std::int64_t spectra = 0;
    /// The voltages from one fine sample to the next.
    int stride = 1;
    /// The fine samples of a segment, and those at each of its ends that are spoilt.
    int length = 0;
    int margin = 0;
    int pieceSpectra = 0;

    /// If not, the voltages are detected as they are.
    [[nodiscard]] bool transforms() const { return stride > 1 || settings.dm > 0; }
    [[nodiscard]] int keptLength() const { return length - 2 * margin; }
    [[nodiscard]] std::size_t segmentSize() const {
        return static_cast<std::size_t>(length) * stride;
    }
    /// The voltages from one spectrum to the next.
    [[nodiscard]] std::int64_t hop() const { return std::int64_t{settings.average} * stride; }
    /// Those from a spectrum's first fine sample to its time, which is their middle.
    [[nodiscard]] std::int64_t lead() const { return (hop() - stride) / 2; }
};

/// Throws InputError for what cannot be held in memory.
SpectrometerPlan planSpectrometer(const VoltageInfo& voltages, SpectrometerSettings settings);

} // namespace cw::burst
