// The quick way to read a reply that nothing overlaps.
// Included by mode_ac.cpp, once for each instruction set.

// A slot is empty below the first share of the framing pulses' power, and holds a pulse between
// the other two.
constexpr float mostEmpty = 0.4F * 0.4F;
constexpr float leastSet = 0.68F * 0.68F;
constexpr float mostSet = 1.4F * 1.4F;

bool hasIdent(const PulseMeter& meter, const Reading& reading) {
    const Pulse ident = reading.first.moved(identSlot);
    if (!hasLevelOf(meter, ident) ||
        std::abs(meter.skew(ident.at)) > meter.slack(ident.amplitude)) {
        return false;
    }
    // It is the only pulse there, and not the end of a rival that garbled C2.
    const float power = meter.power(ident.at);
    return power > leastSet * ident.power() && power < mostSet * ident.power() &&
           !meter.holdsMore(ident.at - 3.5F, ident.at + bracketSpan + 0.7F,
                            power + ident.power() / 2) &&
           (!reading.isGarbled ||
            meter.power(ident.moved(-lastSlot).at) < mostEmpty * ident.power());
}

/// The nearest pulse on that side that is like the reading's own, but for its ident.
std::optional<Pulse> nextOnGrid(const PulseMeter& meter, const Reading& reading, int side) {
    return findOnGrid(meter, reading.first.moved(frameOn(side)), side, [&](int slots) {
        return slots != identSlot - lastSlot || !hasIdent(meter, reading);
    });
}

/// For a reply in which every slot is clearly empty or clearly holds one of its pulses, and which
/// has little else between them.
std::optional<Reading> readPlain(const PulseMeter& meter, Pulse first) {
    const float expected = first.power();
    const Comb comb = meter.slotsFrom(first.at);
    unsigned filled = comb.above(mostEmpty * expected) & ((1U << lastSlot) - 2);
    Reading reading{first, filled | 1U | 1U << lastSlot};
    if (reading.holds(emptySlot) ||
        (filled & ~comb.between(leastSet * expected, mostSet * expected)) != 0) {
        return std::nullopt;
    }
    const float slack = meter.slack(first.amplitude);
    float skews = 0;
    float amplitudes = 2 * first.amplitude;
    float count = 2;
    for (; filled != 0; filled &= filled - 1, ++count) {
        const int slot = std::countr_zero(filled);
        const float skew = meter.skew(first.moved(slot).at);
        if (std::abs(skew) > slack) {
            return std::nullopt;
        }
        skews += skew;
        amplitudes += std::sqrt(comb.powers[slot]);
    }
    reading.first = {first.at + skews / count, amplitudes / count};
    return hasOtherPulses(meter, reading) ? std::nullopt : std::optional(reading);
}

/// Whether no other reply of like level overlaps it on the same grid, and so passes for part of it.
bool hasGridToItself(const PulseMeter& meter, const Reading& reading) {
    int neighbours = 0;
    for (const int side : {earlier, later}) {
        const std::optional<Pulse> other = nextOnGrid(meter, reading, side);
        if (other && !standsApart(meter, meter.near(other->at), reading.first.at, side)) {
            return false;
        }
        neighbours += other ? 1 : 0;
    }
    // Between two replies on one grid lies a phantom, even if each could be explained away.
    return neighbours < 2;
}
