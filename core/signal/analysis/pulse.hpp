#pragma once

#include "core/signal/waveform.hpp"

#include <span>
#include <stop_token>

namespace cw {

/// A waveform's spectrum in its band, sampled so finely that no correlation wraps around.
struct Pulse {
    /// Throws std::length_error for a time-bandwidth product above about 8 million.
    explicit Pulse(const Waveform& source);
    /// Its samples lie on the grid through `anchor`, in absolute hertz.
    Pulse(const Waveform& source, double step, double anchor);

    [[nodiscard]] std::size_t bins() const { return frequency.count; }
    /// The time after which the samples repeat.
    [[nodiscard]] double period() const { return 1 / frequency.step; }
    /// The largest delay at which it still overlaps itself.
    [[nodiscard]] double reach() const;
    /// The width that holds 99 % of its energy.
    [[nodiscard]] double occupiedBandwidth() const;
    /// The width of a flat spectrum whose autocorrelation has as much energy.
    [[nodiscard]] double equivalentBandwidth() const;
    /// How many samples its first one lies above that of a pulse on the same grid.
    [[nodiscard]] std::ptrdiff_t offsetFrom(const Pulse& other) const;

    Waveform waveform;
    /// From the middle of the band.
    Axis frequency;
    /// Its powers sum to 1.
    std::shared_ptr<const std::vector<Complex>> spectrum;
};

/// Puts them all on one grid. Equal pulses share their spectrum. Throws Cancelled.
std::vector<Pulse> pulsesOnOneGrid(std::span<const Waveform> waveforms,
                                   const std::stop_token& stop = {});

/// A pulse's complex envelope, whose mean power over the period is 1.
struct Envelope {
    /// `size` samples fill the period, and those that the pulse leaves empty are dropped.
    Envelope(const Pulse& pulse, std::size_t size, double delay = 0);

    Axis time;
    std::vector<Complex> values;
};

/// Throws Cancelled.
void stopIfAsked(const std::stop_token& stop);

} // namespace cw
