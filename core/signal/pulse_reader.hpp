#pragma once

#include "core/scenario/scenario.hpp"
#include "core/signal/signal_fields.hpp"
#include "core/signal/waveform.hpp"

namespace cw {

/// That of the receivers. Throws FieldError if it does not suit the band.
double readSampleRate(const Scenario& scenario, const BandFields& f);

/// The pulse length of the scenario, or an imported pulse's own.
double allottedTime(const Waveform& waveform);

struct PulseEnergy {
    double joules = 0;
    /// Empty unless its band cuts an imported pulse. It continues "The pulse ".
    std::string misfit{};
};

/// Reads what one transmitter of a scenario sends. Each method throws FieldError.
class PulseReader {
public:
    /// `item` is the transmitter's row, if it is in a list. The arguments outlive the reader.
    PulseReader(const Scenario& scenario, const BandFields& band, const PulseFields& pulse,
                std::size_t item = 0)
        : scenario_(&scenario), band_(&band), pulse_(&pulse), item_(item) {}

    [[nodiscard]] Modulation modulation() const;
    /// Refuses a pulse of more than `mostSamples`, and one that does not fit its band. `widening`
    /// is a further way to widen that band, such as "do this, ".
    [[nodiscard]] PulseEnergy energy(const Waveform& waveform, double mostSamples,
                                     std::string_view widening = {}) const;
    /// Refuses a pulse that is longer than the time between pulses.
    void checkInterval(const Waveform& waveform, double interval) const;

private:
    [[nodiscard]] Playback playback() const;
    void fitToBand(const Waveform& waveform, std::string_view widening, PulseEnergy& energy) const;
    /// At the field that sets the allotted time.
    [[noreturn]] void rejectLength(const Waveform& waveform, const std::string& problem) const;

    const Scenario* scenario_;
    const BandFields* band_;
    const PulseFields* pulse_;
    std::size_t item_;
};

} // namespace cw
