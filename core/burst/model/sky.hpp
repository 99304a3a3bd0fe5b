#pragma once

#include "core/burst/band.hpp"

namespace cw::burst {

enum class PulseShape { gaussian, boxcar };

/// A burst, or one pulse of a pulsar. Times are in seconds and frequencies in hertz.
struct Pulse {
    /// When its centre, before scattering, passes the centre of channel 0. It counts from the
    /// source's sample 0, without SourceInfo::startTime.
    double time = 0;
    double dm = 0;
    /// At half its height, before scattering and smearing.
    double width = 1e-3;
    /// What the best boxcar gets on the noise-free pulse, when the live channels are scaled to unit
    /// noise, shifted to the nearest sample at the true DM and summed.
    double snr = 20;
    PulseShape shape = PulseShape::gaussian;
    /// The time in which its tail falls to 1/e at `scatteringFrequency`, or with 0 for that, in the
    /// middle of the band.
    double scattering = 0;
    double scatteringFrequency = 0;
    double scatteringIndex = -4;
    /// Of its fluence over each channel's noise.
    double spectralIndex = 0;
    /// A Gaussian envelope of the spectrum, if its width at half height is above 0. A centre of 0
    /// is the middle of the band.
    double subbandCenter = 0;
    double subbandWidth = 0;
    /// Whether it sweeps through each channel, as Band::smear says.
    bool smeared = true;
};

/// It has always been shining, so a recording begins amid the sweeps of earlier pulses.
struct Pulsar {
    /// Any one pulse, with the mean S/N of those that are not nulled.
    Pulse pulse{};
    double period = 1;
    /// The standard deviation of the pulses' log-normal strengths, over their mean.
    double variation = 0;
    /// The share of pulses that are missing.
    double nulling = 0;
};

struct Sky {
    std::vector<Pulse> bursts{};
    std::vector<Pulsar> pulsars{};
    std::uint64_t seed = 1;

    [[nodiscard]] bool isEmpty() const { return bursts.empty() && pulsars.empty(); }
};

/// What was put into the data, for comparison with what is found.
struct TruePulse {
    double time = 0;
    double dm = 0;
    double width = 0;
    double snr = 0;
    /// Its place among the sky's pulsars, or else among its bursts.
    int item = 0;
    bool ofPulsar = false;
    /// Whether all of its sweep lies in the data. If not, they hold less than `snr`.
    bool isWhole = true;
};

/// Halfway between the highest and the lowest channel.
inline double middleOf(const Band& band) {
    return (band.frequencies.front() + band.frequencies.back()) / 2;
}

/// Every burst in its order, and then each pulsar's pulses whose sweep meets the data, by time.
std::vector<TruePulse> listPulses(const Sky& sky, const Band& band, std::int64_t samples);

/// The boxcar that defines a pulse's S/N. Smearing and scattering widen it, and scattering delays
/// it.
struct IdealBoxcar {
    /// Its centre at channel 0, and its width, in seconds.
    double time = 0;
    double width = 0;
};

IdealBoxcar idealBoxcar(const Pulse& pulse, const Band& band);

} // namespace cw::burst
