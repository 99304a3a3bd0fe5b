#pragma once

#include "core/radar/design/prediction.hpp"
#include "core/radar/detection/detection.hpp"
#include "core/signal/codes.hpp"

#include <functional>

namespace cw::test {

/// A point target at the middle of the frame.
struct PointEcho {
    double range = 0;
    double velocity = 0;
    /// In decibels, after lossless integration of a burst, on a beam's axis.
    double snr = 0;
    double acceleration = 0;
    double azimuth = 0;
};

/// A radar whose samples follow from the formula for an echo, with no part of the simulation.
struct ClosedFormRadar {
    radar::Sensor sensor;
    /// The pulse at any time, counted in samples. Empty for dechirped samples.
    std::function<std::complex<double>(double)> shape{};
    /// Assignments, as for --set.
    std::vector<std::string> settings{};
    bool dopplerWithinPulse = false;
    /// Of the noise, whose power is 1; 0 for none.
    std::uint64_t seed = 1;

    /// These have a carrier of 10 GHz, 15 m cells, and 32 pulses at 2 kHz. `band` is a share of the
    /// sample rate, negative for a falling sweep, and `centre` is its middle.
    static ClosedFormRadar chirp(int taps, double band, double centre = 0);
    static ClosedFormRadar code(CodeFamily family, std::size_t chips, double samplesPerChip);
    static ClosedFormRadar pulsed(int taps, std::function<std::complex<double>(double)> shape);
    /// 64 sweeps of 128 samples at 77 GHz.
    static ClosedFormRadar dechirped(bool realSamples = false);

    [[nodiscard]] radar::Design design() const;
    /// [channel][pulse][sample]. Each beam is an even aperture, used out and back, that crosses its
    /// neighbours at half power.
    [[nodiscard]] std::vector<Complex> samples(std::size_t burst,
                                               std::span<const PointEcho> echoes) const;
    [[nodiscard]] std::vector<radar::Detection> detect(const radar::Design& design,
                                                       Backend& backend,
                                                       const std::vector<PointEcho>& echoes) const;
};

/// A chain that has processed one burst of one frame, and what crossed.
struct ProcessedBurst {
    ProcessedBurst(const radar::ChainPlan& plan, Backend& backend,
                   std::span<const Complex> samples);

    radar::Chain chain;
    std::vector<radar::Cell> crossings;
};

} // namespace cw::test
