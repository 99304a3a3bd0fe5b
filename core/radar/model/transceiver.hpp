#pragma once

#include "core/radar/echo/pulse_shape.hpp"
#include "core/radar/echo/receiver_plan.hpp"
#include "core/signal/pulse_reader.hpp"

#include <optional>

namespace cw::radar {

/// What a radar sends, and when it listens.
class Transceiver {
public:
    /// Throws FieldError. The sensor has one channel.
    explicit Transceiver(const Scenario& scenario);

    [[nodiscard]] BurstTiming timing(std::size_t burst) const;
    /// Whether echoes reach the receiver at this time after a pulse starts.
    [[nodiscard]] bool listens(std::size_t burst, double delay) const;
    /// The share of its energy that the echo from a folded range keeps; 0 outside the maps.
    [[nodiscard]] double heardShare(std::size_t burst, double range) const;
    /// The sum over a burst of the powers of an echo with an amplitude of 1.
    [[nodiscard]] double processingGain() const;
    /// The range from one sample to the next; for FMCW, from one beat frequency to the next.
    [[nodiscard]] double rangeStep() const;

    Sensor sensor;
    Waveform waveform;
    /// For FMCW, of the part of the sweep that is sampled.
    PulseEnergy energy;
    /// Of the maps' last column.
    double lastRange = 0;
    /// Empty for FMCW.
    std::optional<PulseShape> shape;

private:
    void readPulse(const Scenario& scenario);
    void readWindow(const Scenario& scenario);
    void readSweep(const Scenario& scenario);
    void readFrames(const Scenario& scenario);

    /// From the start of a pulse to its first sample, and to the middle of what is sampled of it.
    double firstDelay_ = 0;
    double middle_ = 0;
    double duration_ = 0;
    /// The energy of the sensor's pulse before each tap, and then in all.
    std::vector<double> energyBefore_{0};
};

} // namespace cw::radar
