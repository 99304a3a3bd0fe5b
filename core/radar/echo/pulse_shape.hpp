#pragma once

#include "core/signal/waveform.hpp"

namespace cw::radar {

/// A waveform as a receiver samples it, with an amplitude of about 1.
class PulseShape {
public:
    /// The ideal filter of a Waveform rings without end. Here that fades out within this many
    /// samples of the pulse.
    static constexpr int margin = 32;

    PulseShape(const Waveform& waveform, double sampleRate);

    /// The samples from the start of the pulse to its end, and those with the margins.
    [[nodiscard]] int taps() const { return static_cast<int>(length_ + 1e-6) + 1; }
    [[nodiscard]] int span() const { return taps() + 2 * margin; }

    /// Value i lies i - margin + advance samples after the start of the pulse.
    [[nodiscard]] std::vector<Complex> sampled(double advance) const;
    /// As ReceiverPlan::table.
    [[nodiscard]] std::vector<Complex> table() const;
    /// The transform of sampled(0) over an even size, divided by it, with 0 Hz in the middle.
    [[nodiscard]] std::vector<Complex> spectrum(std::size_t size) const;

private:
    /// In samples.
    double length_;
    Axis frequency_;
    std::vector<Complex> spectrum_;
};

} // namespace cw::radar
