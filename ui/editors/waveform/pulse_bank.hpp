#pragma once

#include "core/signal/analysis/pulse.hpp"
#include "core/signal/taper.hpp"

#include <mutex>
#include <optional>
#include <string>

namespace cw::ui {

struct NamedWaveform {
    /// As in "Satellite" and 2. A lone radar's has the number 0.
    std::string noun;
    std::size_t number = 0;
    Waveform waveform;
    /// Its weight among the others.
    double energy = 1;

    [[nodiscard]] std::string name() const {
        return number == 0 ? noun : noun + " " + std::to_string(number);
    }
    bool operator==(const NamedWaveform&) const = default;
};

/// Waveforms, and their spectra once a view has needed them. Any thread may ask.
class PulseBank {
public:
    explicit PulseBank(std::vector<NamedWaveform> waveforms) : waveforms_(std::move(waveforms)) {}

    [[nodiscard]] const std::vector<NamedWaveform>& waveforms() const { return waveforms_; }
    /// On the grid that suits it alone.
    Pulse pulse(std::size_t index);
    /// Throws Cancelled.
    std::vector<Pulse> onOneGrid(const std::stop_token& stop);

private:
    std::vector<NamedWaveform> waveforms_;
    std::mutex mutex_;
    std::optional<Pulse> latest_;
    std::vector<Pulse> onOneGrid_;
};

/// What the views show.
struct WaveformSubject {
    /// Null while there is nothing to show.
    std::shared_ptr<PulseBank> bank;
    std::size_t chosen = 0;
    Taper window = Taper::none;

    [[nodiscard]] Pulse pulse() const { return bank->pulse(chosen); }
    [[nodiscard]] std::string name() const { return bank->waveforms()[chosen].name(); }
    bool operator==(const WaveformSubject&) const = default;
};

} // namespace cw::ui
