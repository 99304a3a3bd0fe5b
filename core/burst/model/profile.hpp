#pragma once

#include "core/burst/model/sky.hpp"

namespace cw::burst {

/// A pulse of unit fluence in one channel: its shape, convolved with an exponential tail and with
/// the boxcar of its sweep through the channel. Times are in samples from the shape's centre.
class Profile {
public:
    Profile(PulseShape shape, double width, double scattering, double smear);

    /// The share of the fluence that has come by time t, in closed form.
    [[nodiscard]] double arrived(double t) const;

    /// Nothing worth adding comes before -lead(), and after lead() only the exponential tail.
    [[nodiscard]] double lead() const;
    [[nodiscard]] double end() const;
    [[nodiscard]] double scattering() const { return scattering_; }
    /// Roughly the samples over which it is spread, and at least 1.
    [[nodiscard]] double extent() const;

private:
    /// The scattered shape's first and second integrals.
    struct Integrals {
        double first;
        double second;
    };
    [[nodiscard]] Integrals integrals(double t) const;

    PulseShape shape_;
    double width_;
    double scattering_;
    double smear_;
};

/// A pulse across a band, before it is scaled to its S/N. The band outlives it.
class SweptPulse {
public:
    SweptPulse(const Pulse& pulse, const Band& band);

    [[nodiscard]] double delay(int channel) const { return band_->delay(pulse_.dm, channel); }
    [[nodiscard]] double fluence(int channel) const;
    [[nodiscard]] Profile profile(int channel) const;

    /// The furthest that any channel's profile reaches.
    [[nodiscard]] double lead() const { return lead_; }
    [[nodiscard]] double end() const { return end_; }

    struct Boxcar {
        /// Where each channel has unit noise.
        double snr = 0;
        /// In samples, with the centre counted from that of the pulse.
        double center = 0;
        double width = 0;
    };
    /// For a pulse centred on `sample`. `noise` has a value for each channel, and those with 0 are
    /// left out. If it is empty, none is.
    [[nodiscard]] Boxcar bestBoxcar(double sample, const std::vector<float>& noise = {}) const;

    /// The extent of the channels that carry the S/N.
    [[nodiscard]] double typicalExtent() const;
    /// A quick estimate, on the high side, of the highest sample in deviations of the noise.
    [[nodiscard]] double peak() const;

private:
    Pulse pulse_;
    const Band* band_;
    double middle_;
    double lead_ = 0;
    double end_ = 0;
};

} // namespace cw::burst
