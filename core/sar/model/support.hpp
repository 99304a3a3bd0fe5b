#pragma once

#include "core/sar/collection.hpp"
#include "core/signal/taper.hpp"

#include <array>

namespace cw::sar {

/// A length along each of the image's axes, in metres; infinite where the data set no bound.
struct Lengths {
    double x = 0;
    double y = 0;
};

/// At most `most` pulses spread evenly over an aperture, with its middle pulse in their middle.
std::vector<std::size_t> samplePulses(std::size_t pulses, std::size_t most = 65);

/// The weighted sums of a spatial frequency's powers 0, 1 and 2.
using Moments = std::array<double, 3>;

/// Adds the moments of `frequency` times `scale`.
void accumulate(Moments& moments, const Moments& frequency, double scale, double weight);

/// The -3 dB width of a point's image, within 3 %; infinite for a spectrum with no spread.
double widthOf(const Moments& moments);

/// The spatial frequencies that a collection measures at one point of the image: f / c times the
/// sum of the directions to transmitter and receiver, in the image's plane.
class Support {
public:
    /// At the point (x, y) of the surface's plane.
    Support(const Collection& collection, const Surface& surface, double x = 0, double y = 0);

    /// The widest pixels that lose nothing.
    [[nodiscard]] Lengths nyquistSpacing() const;

    /// The -3 dB widths of a point's image. `pulseWeights` has one weight for each sampled pulse.
    [[nodiscard]] Lengths resolution(Taper rangeWindow, std::span<const double> pulseWeights) const;

    /// The image's noise power over that of a sample, for waveforms that do not correlate.
    [[nodiscard]] double noiseGain(Taper rangeWindow, Taper azimuthWindow,
                                   std::size_t pulses) const;

    /// The distances at which the image repeats, in range and in azimuth.
    [[nodiscard]] Lengths unambiguousExtents() const;

private:
    /// Cycles per metre and hertz, with z = 0.
    [[nodiscard]] Vec3 direction(std::size_t pair, std::size_t pulse) const;
    /// A sample of the pulses whose beams reach the point, or else of all.
    [[nodiscard]] std::vector<std::size_t> litPulses(std::size_t receiver) const;
    [[nodiscard]] double power(std::size_t transmitter, std::size_t k) const;

    const Collection* collection_;
    Surface surface_;
    Vec3 point_;
    std::vector<std::size_t> pulses_;
    FrequencyBand band_;
};

} // namespace cw::sar
