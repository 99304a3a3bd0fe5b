#pragma once

#include "core/lunar/model/geometry.hpp"
#include "core/lunar/signal/gate.hpp"

namespace cw::lunar {

/// What is taken to hold for the receiver's oscillator throughout a collect.
struct Oscillator {
    /// The true sample rate.
    double rate = 0;
    /// What the mixer adds to every signal, in hertz.
    double offset = 0;

    /// Of a signal that arrives at `time` with this delay, if the oscillator did not wander.
    [[nodiscard]] Passage passage(double carrier, double time, Delay delay) const {
        return {time, offset * time - carrier * delay.value, offset - carrier * delay.rate};
    }
};

/// When pulses seem to leave the station.
struct Train {
    double first = 0;
    double interval = 0;
};

/// The matched filter's peak where a pulse was expected.
struct Hearing {
    double expected = 0;
    /// Seconds after that.
    double late = 0;
    /// Against Oscillator::passage.
    Jones amplitude;
    /// The variance of each polarisation's amplitude, from noise and echoes.
    double noise = 0;

    [[nodiscard]] double power() const { return powerOf(amplitude.h) + powerOf(amplitude.v); }
};

/// Finds and measures trains of pulses that come by the direct path, within a range of samples.
class Listener {
public:
    /// The geometry and the stretch outlive it.
    Listener(const Geometry& geometry, const Oscillator& oscillator, const Stretch& stretch,
             SampleRange range);

    /// The strongest first. Their intervals are the nominal one to within the share `doubt`.
    [[nodiscard]] std::vector<Train> acquire(double doubt) const;
    /// One for each pulse of the train within the range.
    [[nodiscard]] std::vector<Hearing> measure(const Train& train) const;

private:
    using Spectra = std::array<std::vector<Complex>, polarisations>;

    void readSpectra(const Gate& gate, double time, Gate::Room& room, Spectra& spectra) const;
    [[nodiscard]] std::vector<float> profile(const Gate& gate, double departure) const;
    [[nodiscard]] std::optional<double> findPeak(const Spectra& spectra, double energy,
                                                 Gate::Room& room) const;
    [[nodiscard]] Hearing hear(double expected, Gate::Room& room, Spectra& spectra) const;

    const Geometry* geometry_;
    Oscillator oscillator_;
    const Stretch* stretch_;
    Gate gate_;
    /// The departures of the first and last pulses that the range holds whole.
    double from_;
    double to_;
    /// The waveform's rate of change with delay, and its energy against the waveform's.
    std::vector<Complex> derivative_;
    double curvature_ = 0;
};

} // namespace cw::lunar
