#pragma once

// Series with one value for each pulse.

#include "core/signal/fft.hpp"

#include <span>

namespace cw::sar {

/// What each pulse adds to one point of an image.
using History = std::vector<Complex>;
/// Radians for each pulse.
using Phases = std::vector<double>;

/// Counted from the middle pulse.
inline double pulseOffset(std::size_t pulse, std::size_t pulses) {
    const std::size_t middle = pulses / 2;
    return static_cast<double>(pulse) - static_cast<double>(middle);
}

/// exp(j `sign` phase) for each.
History phasorsOf(std::span<const double> phases, double sign = 1);
void multiply(std::span<Complex> history, std::span<const Complex> factors);
/// Adds `rate` radians a pulse to the phase, and none at the middle pulse.
void spin(std::span<Complex> history, double rate);
Complex meanOf(std::span<const Complex> history);
double rmsOf(std::span<const double> phases);

/// A steady rotation, which is the history of a point beside the one that was probed.
struct Tone {
    /// Radians a pulse.
    double rate = 0;
    /// At the middle pulse.
    Complex value;

    [[nodiscard]] double phaseAt(std::size_t pulse, std::size_t pulses) const {
        return std::arg(value) + rate * pulseOffset(pulse, pulses);
    }
};

/// A history's spectrum is the image along the line of equal range through its point. Threads may
/// share one.
class Doppler {
public:
    explicit Doppler(std::size_t pulses);

    [[nodiscard]] Tone strongest(std::span<const Complex> history) const;
    /// Moves the strongest tone to a rate of zero, and keeps `cells` resolution cells around it.
    void isolate(std::span<Complex> history, std::size_t cells) const;

private:
    [[nodiscard]] AlignedVector<Complex> spectrumOf(std::span<const Complex> history) const;

    std::size_t size_;
    Fft forward_;
    Fft inverse_;
};

/// How the amplitude of a history varies. An error of phase leaves it alone, whereas noise and
/// clutter disturb it as much as they do the phase. So it tells how far the phase can be trusted.
struct Steadiness {
    explicit Steadiness(std::span<const Complex> history);

    /// Whether the phase means anything, in a history of so many independent values.
    [[nodiscard]] bool isSteady(std::size_t cells) const;
    /// Keeps those parts of the phases' spectrum that stand above the ripple's.
    [[nodiscard]] Phases denoised(std::span<const double> phases) const;

    /// The amplitude's slow part, such as an antenna's pattern. Its peak is 1.
    std::vector<double> envelope;
    /// The rest, relative to the envelope.
    std::vector<double> ripple;
    /// The ripple's, weighted by the envelope's power.
    double variance = 1;
};

} // namespace cw::sar
