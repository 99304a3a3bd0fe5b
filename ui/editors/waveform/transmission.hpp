#pragma once

#include "core/scenario/scenario.hpp"
#include "ui/editors/waveform/pulse_bank.hpp"

namespace cw::ui {

/// What a scenario sends, and the window under which it is compressed.
struct SentPulses {
    std::vector<NamedWaveform> waveforms;
    Taper window = Taper::none;
};

/// How one type of scenario says what it sends.
struct Transmission {
    /// The two columns of the editor's form.
    std::vector<const Field*> pulseFields;
    std::vector<const Field*> bandFields;
    /// The file of samples.
    const Field* file = nullptr;
    /// The values that give the file its effect.
    std::vector<std::pair<const Field*, Value>> switches{};
    /// The file's sample rate; null if it is that of a recording.
    const Field* rate = nullptr;
    /// The list of stations, and the flag of those that transmit. Both are null for a lone radar.
    const Section* stations = nullptr;
    const Field* transmits = nullptr;
    /// Reads files, so it runs off the GUI thread. Throws InputError.
    SentPulses (*read)(const Scenario&) = nullptr;
};

Transmission transmissionOf(const Scenario& scenario);

} // namespace cw::ui
