#pragma once

#include "core/lunar/model/header.hpp"
#include "core/lunar/signal/samples.hpp"
#include "core/signal/fft.hpp"

namespace cw::lunar {

/// A moment in the samples, and the phase and frequency that a signal's carrier has there.
struct Passage {
    double time = 0;
    double turns = 0;
    double frequency = 0;
};

/// Turns the samples round a passage into a spectrum over the chirp's band, and back. A chirp of
/// amplitude 1 that is centred on the passage, and has its carrier, gives `waveform`.
class Gate {
public:
    /// What one thread works in.
    struct Room {
        explicit Room(const Gate& gate) : samples(gate.size()), bins(gate.size()) {}
        AlignedVector<Complex> samples;
        AlignedVector<Complex> bins;
    };

    /// It holds whole chirps whose delays differ by `spread`. `rate` is the true sample rate.
    Gate(const Header& header, double rate, double spread);
    static std::size_t sizeFor(const Header& header, double spread);

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] double rate() const { return rate_; }
    [[nodiscard]] const Axis& frequency() const { return frequency_; }
    [[nodiscard]] const std::vector<Complex>& waveform() const { return waveform_; }
    [[nodiscard]] SampleRange around(double time) const;

    /// From the room's samples, which are lost.
    void toSpectrum(const Passage& passage, float scale, Room& room, Complex* spectrum) const;
    /// Into the room's samples.
    void toSamples(const Passage& passage, const Complex* spectrum, Room& room) const;
    /// The matched filter's output in the room's samples, with the passage at index 0 and earlier
    /// delays at the end. The waveform itself gives 1.
    void compress(const Complex* spectrum, Room& room) const;

private:
    /// Where a time lies in its samples.
    [[nodiscard]] double offsetOf(double time) const;

    double rate_;
    std::size_t size_;
    Axis frequency_;
    std::vector<Complex> waveform_;
    std::vector<Complex> filter_;
    /// The RMS, over the band, of the transform of a chirp of amplitude 1.
    double level_;
    Fft forward_;
    Fft inverse_;
};

} // namespace cw::lunar
