// What the pulses around a bracket say about the replies that its own may belong to.
// Included by mode_ac.cpp, once for each instruction set.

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

// A pulse is like another between these shares of its power.
inline constexpr float leastLike = 0.3F;
inline constexpr float mostLike = 2.8F;

bool hasLevelOf(const PulseMeter& meter, Pulse pulse) {
    const float power = meter.power(pulse.at);
    return power > leastLike * pulse.power() && power < mostLike * pulse.power();
}

bool isInPlace(const PulseMeter& meter, Pulse pulse) {
    return std::abs(meter.skew(pulse.at)) < meter.slack(pulse.amplitude) + 0.08F;
}

/// Whether there is a pulse that could be taken for this one.
bool hasPulseLike(const PulseMeter& meter, Pulse pulse) {
    return hasLevelOf(meter, pulse) && isInPlace(meter, pulse);
}

/// The nearest pulse like a framing pulse, up to a bracket beyond it on that side, that `counts`.
template <class Counts>
std::optional<Pulse> findOnGrid(const PulseMeter& meter, Pulse frame, int side,
                                const Counts& counts) {
    const Comb comb = meter.slotsFrom(frame.moved(side).at, side);
    unsigned left = comb.between(leastLike * frame.power(), mostLike * frame.power());
    for (left &= (1U << lastSlot) - 1; left != 0; left &= left - 1) {
        const int slots = side * (std::countr_zero(left) + 1);
        if (isInPlace(meter, frame.moved(slots)) && counts(slots)) {
            return frame.moved(slots);
        }
    }
    return std::nullopt;
}

bool isLit(const PulseMeter& meter, Pulse pulse) {
    return meter.power(pulse.at) > 0.16F * pulse.power();
}

/// Whether a bracket holds more energy than its own pulses and the noise bring.
bool hasOtherPulses(const PulseMeter& meter, const Reading& reading) {
    const auto [at, amplitude] = reading.first;
    const float pulses = 1.1F * static_cast<float>(std::popcount(reading.slots)) + 0.35F;
    return meter.holdsMore(at - 0.7F, at + bracketSpan + 0.7F, pulses * amplitude * amplitude);
}

/// Whether a pulse on that side of the bracket at `first` belongs to a reply that is clear of it.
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

/// Whether a reply that reaches further to that side may have sent a framing pulse.
bool isCovered(const PulseMeter& meter, Pulse frame, int side) {
    if (findOnGrid(meter, frame, side,
                   [&](int slots) { return isLit(meter, frame.moved(slots - side * lastSlot)); })) {
        return true;
    }
    return hasPulseLike(meter, frame.moved(-identSlot)) &&
           hasPulseLike(meter, frame.moved(lastSlot - identSlot));
}
