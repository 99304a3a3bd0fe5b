#include "ui/editors/waveform/pulse_bank.hpp"

namespace cw::ui {

Pulse PulseBank::pulse(std::size_t index) {
    const std::scoped_lock lock(mutex_);
    const Waveform& waveform = waveforms_[index].waveform;
    if (!latest_ || !latest_->waveform.hasShapeOf(waveform)) {
        latest_.emplace(waveform);
    }
    latest_->waveform = waveform;
    return *latest_;
}

std::vector<Pulse> PulseBank::onOneGrid(const std::stop_token& stop) {
    const std::scoped_lock lock(mutex_);
    if (onOneGrid_.empty()) {
        std::vector<Waveform> all(waveforms_.size());
        std::ranges::transform(waveforms_, all.begin(), &NamedWaveform::waveform);
        onOneGrid_ = pulsesOnOneGrid(all, stop);
    }
    return onOneGrid_;
}

} // namespace cw::ui
