#pragma once

#include "core/scenario/scenario.hpp"
#include "core/signal/waveform.hpp"

namespace cw::sar {

/// What one satellite sends.
struct Transmitter {
    /// Its row in the list of satellites.
    std::size_t satellite = 0;
    Waveform waveform;
    /// Joules in a pulse.
    double energy = 0;
    /// Empty unless its band cuts an imported pulse.
    std::string warning{};

    /// The pulse length of the scenario, or an imported pulse's own.
    [[nodiscard]] double allottedTime() const;
    /// Throws a FieldError at the field that sets that time.
    [[noreturn]] void rejectLength(const Scenario& scenario, const std::string& problem) const;
};

/// That of the receivers. Throws FieldError if it does not suit the band.
double readSampleRate(const Scenario& scenario);

/// Needs no geometry. Throws FieldError for a pulse that cannot be read, does not fit its band, or
/// is too long for any receive window.
std::vector<Transmitter> readTransmitters(const Scenario& scenario);

} // namespace cw::sar
