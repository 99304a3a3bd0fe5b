#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

namespace cw::burst {

/// 4148.808 s MHz² cm³/pc, for frequencies in hertz.
inline constexpr double dispersionConstant = 4148.808e12;

/// The seconds by which `frequency` arrives after an infinite one.
inline double dispersionDelay(double dm, double frequency) {
    return dispersionConstant * dm / (frequency * frequency);
}

/// The grid of a dynamic spectrum. Sample i is centred on the time i * sampleTime, and a burst's
/// time is when its centre passes the centre of channel 0.
struct Band {
    /// The channels' centres in hertz, descending. They need not be evenly spaced.
    std::vector<double> frequencies;
    /// Hertz, above 0.
    double channelWidth = 0;
    double sampleTime = 0;
    /// The dispersion measure whose sweep has been removed within each channel, but not between
    /// them.
    double coherentDm = 0;

    [[nodiscard]] int channels() const { return static_cast<int>(frequencies.size()); }

    /// In samples after channel 0.
    [[nodiscard]] double delay(double dm, int channel) const {
        return (dispersionDelay(dm, frequencies[channel]) - dispersionDelay(dm, frequencies[0])) /
               sampleTime;
    }
    [[nodiscard]] double sweep(double dm) const { return delay(dm, channels() - 1); }

    /// The samples that a burst takes to cross one channel.
    [[nodiscard]] double smear(double dm, int channel) const {
        const double frequency = frequencies[channel];
        return 2 * dispersionDelay(std::abs(dm - coherentDm), frequency) * channelWidth /
               (frequency * sampleTime);
    }

    bool operator==(const Band&) const = default;
};

} // namespace cw::burst
