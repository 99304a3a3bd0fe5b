#include "core/transponder/secondary/brackets.hpp"

namespace cw::transponder {
namespace {

bool isLit(const PulseMeter& meter, Pulse pulse) {
    return meter.power(pulse.at) > 0.16F * pulse.amplitude * pulse.amplitude;
}

} // namespace

bool hasPulseLike(const PulseMeter& meter, Pulse pulse) {
    const float power = meter.power(pulse.at);
    const float expected = pulse.amplitude * pulse.amplitude;
    return power > 0.3F * expected && power < 2.8F * expected &&
           std::abs(meter.skew(pulse.at)) < meter.slack(pulse.amplitude) + 0.08F;
}

bool standsApart(const PulseMeter& meter, Pulse pulse, float first, int side) {
    const float frame = Pulse{first}.moved(frameOn(side)).at;
    for (; static_cast<float>(side) * (pulse.at - frame) > pulseWidth; pulse = pulse.moved(-side)) {
        if (hasPulseLike(meter, pulse) && hasPulseLike(meter, pulse.moved(side * lastSlot)) &&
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

bool isCrowded(const PulseMeter& meter, Pulse frame, int side) {
    // Mode S is never silent for more than 1 µs. Mode A/C fills no more than 7 slots in a row.
    constexpr int probes = 6;
    const float least = 0.08F * frame.amplitude * frame.amplitude;
    for (int probe = 0; probe < probes; ++probe) {
        const float middle = frame.at + static_cast<float>(side * (1 + probe)) * 1.75F;
        if (meter.power(middle - 0.5F) + meter.power(middle) + meter.power(middle + 0.5F) < least) {
            return false;
        }
    }
    return true;
}

} // namespace cw::transponder
