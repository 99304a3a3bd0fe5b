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

/// Whether there is a pulse that could be taken for this one.
bool hasPulseLike(const PulseMeter& meter, Pulse pulse);

/// Whether a pulse on that side of the bracket at `first` belongs to a reply that is clear of it.
bool standsApart(const PulseMeter& meter, Pulse pulse, float first, int side);

/// Whether a reply that reaches further to that side may have sent a framing pulse.
bool isCovered(const PulseMeter& meter, Pulse frame, int side);

/// Whether a framing pulse is the end of a dense train, such as Mode S, or of a long pulse.
bool isCrowded(const PulseMeter& meter, Pulse frame, int side);

} // namespace cw::transponder
