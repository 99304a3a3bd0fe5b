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
};

/// Needs no geometry. Throws FieldError for a pulse that cannot be read, does not fit its band, or
/// is too long for any receive window.
std::vector<Transmitter> readTransmitters(const Scenario& scenario);

} // namespace cw::sar
