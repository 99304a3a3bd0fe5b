#pragma once

#include "core/base/axis.hpp"
#include "core/base/numbers.hpp"
#include "core/signal/codes.hpp"

#include <memory>
#include <variant>
#include <vector>

namespace cw {

class SampledPulse;

/// The non-linear sweep dwells so that its power spectrum is the Taylor taper.
enum class Sweep { up, down, nonlinear };

/// Samples as an ideal converter plays them, with their 0 Hz at the middle of the band.
struct Playback {
    std::shared_ptr<const SampledPulse> pulse;
    double rate = 0;

    bool operator==(const Playback& other) const;
};

using Modulation = std::variant<Sweep, CodeFamily, Playback>;

/// A pulse centred on time 0, after an ideal filter that passes its band. Before the filter, sweeps
/// and codes have a constant amplitude. A code's main lobe fills the band.
struct Waveform {
    Modulation modulation = Sweep::up;
    double center = 0;
    double bandwidth = 0;
    /// A sweep lasts this long; a code is its family's longest that fits.
    double longestDuration = 0;
    /// Picks a code from its family.
    std::size_t member = 0;

    [[nodiscard]] double chipLength() const { return 2 / bandwidth; }
    /// Zero if no code of the family fits.
    [[nodiscard]] double duration() const;
    /// The mean power over the peak power, before the filter.
    [[nodiscard]] double meanPower() const;
    /// The part of the band that it can reach.
    [[nodiscard]] double usableBandwidth() const;
    /// Whether both are the same pulse, wherever their bands lie.
    [[nodiscard]] bool hasShapeOf(const Waveform& other) const;

    /// The Fourier transform at `frequency`, scaled to a mean power of 1. It is zero outside
    /// [center - bandwidth / 2, center + bandwidth / 2), so adjacent bands share no sample.
    [[nodiscard]] std::vector<Complex> spectrum(const Axis& frequency) const;
    /// Much like it in power, though not in phase. Its cost does not grow with the pulse.
    [[nodiscard]] std::vector<Complex> outline(const Axis& frequency) const;

    bool operator==(const Waveform&) const = default;
};

} // namespace cw
