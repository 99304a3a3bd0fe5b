#pragma once

#include "core/sar/model/transmitters.hpp"
#include "core/sar/simulation.hpp"

namespace cw::sar {

/// The signals of a scenario, and their strength by the radar equation.
class Radar {
public:
    /// `range` is that of the scene's centre, and `delaySpread` the span of its echoes' delays.
    /// Throws FieldError if the pulses do not fit the band, the receive window or the pulse rate.
    Radar(const Scenario& scenario, double range, double delaySpread);

    [[nodiscard]] const Axis& frequency() const { return frequency_; }
    /// The length of each receive window, in seconds.
    [[nodiscard]] double window() const { return 1 / frequency_.step; }
    [[nodiscard]] double longestPulse() const;
    /// Whether two transmitters send the same signal in the same band.
    [[nodiscard]] bool hasTwins() const;
    /// One for each imported pulse that its band cuts.
    [[nodiscard]] std::vector<std::string> warnings() const;

    /// The same energies and noise density on a shorter frequency axis, for quick estimates.
    [[nodiscard]] Radar coarse() const;

    /// Sets the frequencies, waveforms, spreading loss and noise.
    void equip(Simulation& simulation) const;

private:
    void checkPulseRate(const Scenario& scenario) const;
    void chooseFrequencies(const Scenario& scenario, double delaySpread);

    double sampleRate_ = 0;
    std::vector<Transmitter> transmitters_;
    /// The share of the energy that 1 m² returns, on boresight at the reference range.
    double pathGain_ = 0;
    Axis frequency_;
    bool isCoarse_ = false;
    double referenceRange_ = 0; ///< zero without the radar equation
    double noiseDensity_ = 0;   ///< watts per hertz
};

} // namespace cw::sar
