#pragma once

// What the pulses around a bracket say about the replies that its own may belong to.

#include "core/transponder/secondary/pulse_meter.hpp"

namespace cw::transponder {

/// The directions in time.
inline constexpr int earlier = -1;
inline constexpr int later = 1;

/// The slot of the framing pulse on that side.
constexpr int frameOn(int side) {
    return side == earlier ? 0 : lastSlot;
}

/// What was read in a bracket.
struct Reading {
    /// The first framing pulse, as all the pulses together place it.
    Pulse first;
    /// Bit k is set if slot k holds a pulse.
    unsigned slots = 0;
    bool isGarbled = false;

    [[nodiscard]] bool holds(int slot) const { return (slots >> slot & 1U) != 0; }
};

inline bool hasLevelOf(const PulseMeter& meter, Pulse pulse) {
    const float power = meter.power(pulse.at);
    return power > 0.3F * pulse.power() && power < 2.8F * pulse.power();
}

/// Whether there is a pulse that could be taken for this one.
inline bool hasPulseLike(const PulseMeter& meter, Pulse pulse) {
    return hasLevelOf(meter, pulse) &&
           std::abs(meter.skew(pulse.at)) < meter.slack(pulse.amplitude) + 0.08F;
}

/// Whether a bracket holds more energy than its own pulses and the noise bring.
bool hasOtherPulses(const PulseMeter& meter, const Reading& reading);

/// Whether a pulse on that side of the bracket at `first` belongs to a reply that is clear of it.
bool standsApart(const PulseMeter& meter, Pulse pulse, float first, int side);

/// Whether a reply that reaches further to that side may have sent a framing pulse.
bool isCovered(const PulseMeter& meter, Pulse frame, int side);

} // namespace cw::transponder
