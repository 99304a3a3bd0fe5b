#include "core/lunar/model/clocks.hpp"

namespace cw::lunar {

// The wander is a sum of swings an octave apart, so that any moment's phase needs no earlier one.
Clocks::Clocks(const Scenario& scenario, const CollectFields& f, const Header& header)
    : carrier_(header.carrier), interval_(header.pulseInterval),
      offset_(scenario.quantity(f.errors.clockOffset)),
      drift_(scenario.quantity(f.errors.clockDrift) * 1e-6),
      rate_(header.sampleRate * (1 + drift_)), missing_(scenario.quantity(f.errors.missingPulses)),
      fading_(scenario.quantity(f.errors.fading)),
      omissions_(countOf(scenario, f.seed), "missing pulses") {
    const Random random(countOf(scenario, f.seed), "phase wander");
    double change = 0;
    for (std::uint64_t octave = 0; octave < 10; ++octave) {
        const double frequency =
            0.03 * std::exp2(static_cast<double>(octave) + random.uniform(2 * octave));
        wander_.push_back({frequency, 1 / frequency, random.uniform(2 * octave + 1)});
        change += 2 * std::pow(std::sin(pi * frequency) / frequency, 2);
    }
    for (Swing& swing : wander_) {
        swing.turns *= scenario.quantity(f.errors.phaseWander) / 360 / std::sqrt(change);
    }
}

double Clocks::departure(std::int64_t pulse) const {
    return offset_ + static_cast<double>(pulse) * interval_;
}

std::int64_t Clocks::pulseAt(double departure) const {
    return std::llround(std::floor((departure - offset_) / interval_));
}

bool Clocks::isSent(std::int64_t pulse) const {
    return omissions_.uniform(static_cast<std::uint64_t>(pulse)) >= missing_;
}

// Each is deepest at a half second, and has half of its decibels for 80 ms.
double Clocks::fade(double time) const {
    const double sinceDeepest = (time - std::floor(time) - 0.5) / 0.04;
    return std::sqrt(fromDecibels(-fading_ * std::exp2(-sinceDeepest * sinceDeepest)));
}

Passage Clocks::passage(double time, Delay delay) const {
    double turns = -carrier_ * (delay.value + drift_ * time);
    for (const Swing& swing : wander_) {
        turns += swing.turns * std::sin(twoPi * (swing.frequency * time + swing.start));
    }
    return {time, turns, -carrier_ * (delay.rate + drift_)};
}

} // namespace cw::lunar
