#include "core/transponder/secondary/brackets.hpp"

#include <bit>

namespace cw::transponder {
namespace {

bool isLit(const PulseMeter& meter, Pulse pulse) {
    return meter.power(pulse.at) > 0.16F * pulse.power();
}

} // namespace

bool hasOtherPulses(const PulseMeter& meter, const Reading& reading) {
    const auto [at, amplitude] = reading.first;
    const float pulses = 1.1F * static_cast<float>(std::popcount(reading.slots)) + 0.35F;
    return meter.holdsMore(at - 0.7F, at + bracketSpan + 0.7F, pulses * amplitude * amplitude);
}

bool standsApart(const PulseMeter& meter, Pulse pulse, float first, int side) {
    const float frame = Pulse{first}.moved(frameOn(side)).at;
    for (; static_cast<float>(side) * (pulse.at - frame) > pulseWidth; pulse = pulse.moved(-side)) {
        if (hasLevelOf(meter, pulse) && hasLevelOf(meter, pulse.moved(side * lastSlot)) &&
            !isLit(meter, pulse.moved(side * emptySlot))) {
            return true;
        }
    }
    return false;
}

bool isCovered(const PulseMeter& meter, Pulse frame, int side) {
    for (int slots = 1; slots <= lastSlot; ++slots) {
        const Pulse outer = frame.moved(side * slots);
        if (hasPulseLike(meter, outer) && isLit(meter, outer.moved(-side * lastSlot))) {
            return true;
        }
    }
    return hasPulseLike(meter, frame.moved(-identSlot)) &&
           hasPulseLike(meter, frame.moved(lastSlot - identSlot));
}

} // namespace cw::transponder
