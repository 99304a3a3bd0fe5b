#include "ui/playback/pace.hpp"

namespace cw::ui {
namespace {

/// Milliseconds.
constexpr int tickInterval = 16;

} // namespace

Pace::Pace() {
    ticker_.setInterval(tickInterval);
    ticker_.setTimerType(Qt::PreciseTimer);
    connect(&ticker_, &QTimer::timeout, this, &Pace::tick);
}

void Pace::setRunning(bool running) {
    if (!running) {
        ticker_.stop();
    } else if (!ticker_.isActive()) {
        clock_.start();
        ticker_.start();
    }
}

void Pace::catchUp() {
    if (isLate_ && ticker_.isActive()) {
        tick();
    }
}

void Pace::tick() {
    const double seconds = 1e-9 * static_cast<double>(clock_.nsecsElapsed());
    clock_.start();
    isLate_ = seconds > 1.15e-3 * tickInterval;
    emit advanced(seconds * speed_);
}

} // namespace cw::ui
