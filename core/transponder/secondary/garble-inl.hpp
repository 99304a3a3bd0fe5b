// Reads the replies that are weak, or that others overlap.
// Included by mode_ac.cpp, once for each instruction set.

/// A reply cannot be read where another's amplitude in one of its slots is this many times its own.
inline constexpr float loudestRival = 4;

/// A bracket's first framing pulse, as each of the two would have it, where that can be trusted.
struct Frames {
    std::optional<Pulse> byFirst;
    std::optional<Pulse> byLast;
    /// Whether the two agree.
    bool isPair = false;
};

/// The logarithm of the odds that each slot's verdict needs.
constexpr float leastOdds = 4;
/// Separation needs times this exact, in microseconds.
constexpr float fineStep = 0.02F;
constexpr std::size_t mostRivals = 3;

float square(float x) {
    return x * x;
}

/// About the amplitude that a rival's pulse shows in the slot at that time.
float leakOf(const PulseMeter& meter, const Train& rival, float at) {
    const float width = 0.25F + 0.4F / meter.shape().samplesPerMicrosecond;
    return rival.first.amplitude * std::exp(-square(rival.offsetFrom(at) / width));
}

/// Whether a pulse is but part of a long one, such as DME's.
bool isLong(const PulseMeter& meter, Pulse pulse) {
    constexpr int probes = 7;
    const float least =
        square(std::max(0.6F * pulse.amplitude - meter.scatter(), 0.4F * pulse.amplitude));
    int lit = 0;
    for (const float step : {-0.4F, 0.4F}) {
        for (float at = pulse.at + step; lit < probes && meter.power(at) > least; ++lit) {
            at += step;
        }
    }
    return lit == probes;
}

/// Calls `visit` with the times at which the power peaks above `least`, from a bracket beyond
/// `frame` on that side inwards.
template <class Visit>
void forPeaks(const PulseMeter& meter, float frame, int side, float least, const Visit& visit) {
    const PulseShape::Grid& inward = meter.shape().scans[side == later ? 0 : 1];
    const float step = -inward.times[1];
    const auto count = static_cast<int>((bracketSpan + 1) / std::abs(step));
    for (int outer = count + 1; outer > 2; outer -= Comb::teeth - 2) {
        const float first = frame + static_cast<float>(outer) * step;
        Comb comb = meter.comb(first, inward);
        comb.powers[0] = outer > count ? 0 : comb.powers[0];
        unsigned left = comb.above(least) & ((1U << std::min(outer, Comb::teeth) >> 1U) - 2);
        for (; left != 0; left &= left - 1) {
            const int k = std::countr_zero(left);
            if (comb.powers[k] >= comb.powers[k - 1] && comb.powers[k] > comb.powers[k + 1]) {
                visit(first - static_cast<float>(k) * step);
            }
        }
    }
}

/// Adds the replies that overlap ours and end beyond it on one side. The last pulse on a grid that
/// has a partner within our bracket is a framing pulse.
void findRivals(const PulseMeter& meter, Pulse own, int side, std::vector<Train>& rivals) {
    const float frame = own.moved(frameOn(side)).at;
    const auto outward = static_cast<float>(side);
    const float least = square(std::max(0.2F * own.amplitude, 4.5F * meter.scatter()));
    const std::size_t known = rivals.size();
    forPeaks(meter, frame, side, least, [&](float at) {
        const Pulse outer = meter.near(at);
        const Train rival{outer.moved(-frameOn(side)), frameOn(side)};
        const bool isKnown = std::ranges::any_of(std::span(rivals).subspan(known), [&](auto& old) {
            return std::abs(old.offsetFrom(outer.at)) < 0.3F &&
                   outer.amplitude < 1.6F * old.first.amplitude;
        });
        // Our own pulse may cancel its partner.
        const bool mayCancel = std::abs(rival.offsetFrom(own.at)) < 0.3F &&
                               std::abs(outer.amplitude - own.amplitude) < 0.4F * outer.amplitude;
        const bool hasPartner =
            meter.amplitude(outer.moved(-side * lastSlot).at) > 0.4F * outer.amplitude;
        if (!isKnown && (hasPartner || mayCancel) && outward * (outer.at - frame) > pulseWidth &&
            !standsApart(meter, outer, own.at, side)) {
            rivals.push_back({meter.near(outer.at, fineStep).moved(-rival.anchor), rival.anchor});
        }
    });
}

/// A train's first pulse, as all its pulses that lie clear of another bracket place it. One alone
/// may be off by the standard's tolerance.
Pulse averaged(const PulseMeter& meter, const Train& train, Pulse other) {
    Pulse sum{0, train.first.amplitude};
    float count = 1;
    const int inward = train.anchor == 0 ? later : earlier;
    for (int slot = train.anchor + inward; slot > 0 && slot < lastSlot; slot += inward) {
        const Pulse pulse = train.first.moved(slot);
        if (pulse.at > other.at - 1 && pulse.at < other.at + bracketSpan + 1) {
            break;
        }
        if (hasPulseLike(meter, pulse)) {
            const Pulse found = meter.near(pulse.at, fineStep);
            sum = {sum.at + found.at - pulse.at, sum.amplitude + found.amplitude};
            ++count;
        }
    }
    return {train.first.at + sum.at / count, sum.amplitude / count};
}

using Projections = std::array<Projection, lastSlot + 1>;

struct Verdict {
    std::optional<Reading> reading{};
    /// Without a reading: whether some slots were in doubt, and none spoke against a reply.
    bool isOpen = false;
};

/// Takes the rival out of each slot as far as its timing allows, and judges the amplitude that is
/// left. It asks nothing of the phases, which old transponders start anew with each pulse.
Verdict readByAmplitude(const Projections& slots, Pulse first, float rivalLevel) {
    bool isInDoubt = false;
    Reading reading{first};
    const float level = first.amplitude;
    const float rivalPower = 0.7F * square(rivalLevel);
    float sum = 0;
    float weights = 0;
    for (int slot = 0; slot <= lastSlot; ++slot) {
        const Projection& p = slots[slot];
        const float doubt = rivalPower / (square(p.rivalAcross) * rivalPower + p.variance);
        const Complex leak = p.rivalAlong * p.rivalAcross * doubt * p.across;
        const float amplitude = std::sqrt(std::norm(p.along - leak)) / p.own;
        const float variance = p.variance * (1 + std::norm(p.rivalAlong) * doubt) / square(p.own);
        const float odds = level * (2 * amplitude - level) / variance;
        const bool isThere = odds > 0;
        const Presence allowed = presenceOf(slot);
        // If the rival was timed wrongly, its framing pulse may pass for a pulse of ours.
        const bool lacksFrame = isThere && p.rival == Presence::always &&
                                std::norm(p.across) < square(0.45F * p.rivalAcross * rivalLevel) &&
                                std::norm(p.rivalAlong) * rivalPower > square(0.3F * p.own * level);
        if (std::abs(odds) < leastOdds || lacksFrame) {
            isInDoubt = true;
            continue;
        }
        if (allowed == (isThere ? Presence::never : Presence::always) ||
            (isThere && square(amplitude - level) > square(0.15F * level) + 5 * variance)) {
            return {};
        }
        if (isThere) {
            reading.slots |= 1U << slot;
            sum += amplitude / variance;
            weights += 1 / variance;
        }
    }
    if (isInDoubt) {
        return {.isOpen = true};
    }
    reading.first.amplitude = sum / weights;
    return {reading};
}

/// A train's amplitude, with the phase of its clean framing pulse.
Complex phasorOf(const PulseMeter& meter, const Train& train) {
    const Projection p = project(meter, train, train.anchor, nullptr);
    return std::polar(train.first.amplitude, std::arg(p.along));
}

SharedSlot sharedOf(const Projection& p, Complex own, Complex rival) {
    const float weight = 1 / p.variance;
    const Complex rivalMatch = std::conj(p.rivalAlong) * p.along + p.rivalAcross * p.across;
    const float rivalEnergy = std::norm(p.rivalAlong) + square(p.rivalAcross);
    return {.unexplained = weight * (std::norm(p.along) + std::norm(p.across)),
            .shares = {SlotShare{.energy = weight * std::norm(p.own * own),
                                 .match = 2 * weight * std::conj(p.own * own) * p.along},
                       SlotShare{.energy = weight * rivalEnergy * std::norm(rival),
                                 .match = 2 * weight * std::conj(rival) * rivalMatch}},
            .overlap = 2 * weight * std::conj(p.own * own) * p.rivalAlong * rival};
}

std::optional<Reading> readByPhase(const PulseMeter& meter, const Projections& projections,
                                   const Train& own, const Train& rival) {
    const Complex ownPhasor = phasorOf(meter, own);
    const Complex rivalPhasor = phasorOf(meter, rival);
    std::vector<SharedSlot> slots;
    slots.reserve(mostShared);
    const auto addRival = [&](SharedSlot& shared, int slot) {
        shared.shares[1].presence = presenceOf(slot);
        shared.shares[1].distance = slot - rival.anchor;
    };
    const int shift = rival.slotNear(own.first.at);
    for (int slot = 0; slot <= lastSlot; ++slot) {
        SharedSlot& shared =
            slots.emplace_back(sharedOf(projections[slot], ownPhasor, rivalPhasor));
        // The other framing pulse has to prove itself, or a lone pulse could borrow the rival's.
        shared.shares[0].presence = slot == rival.anchor ? Presence::unknown : presenceOf(slot);
        shared.shares[0].distance = slot - own.anchor;
        addRival(shared, slot + shift);
    }
    for (int slot = 0; slot <= lastSlot; ++slot) {
        if (slot < shift || slot > shift + lastSlot) {
            Projection p = project(meter, rival, slot, nullptr);
            p.rivalAlong = std::exchange(p.own, 0);
            addRival(slots.emplace_back(sharedOf(p, ownPhasor, rivalPhasor)), slot);
        }
    }
    const std::optional<unsigned> pulses = separateCarriers(slots);
    if (!pulses || (*pulses >> rival.anchor & 1U) == 0) {
        return std::nullopt;
    }
    return Reading{own.first, *pulses};
}

/// The rival that leaks most is modelled, and the others count as noise. Gives nothing if they blur
/// a slot past reading.
std::optional<Projections> projectSlots(const PulseMeter& meter, const Train& own,
                                        std::span<const Train> rivals) {
    Projections slots;
    for (int slot = 0; slot <= lastSlot; ++slot) {
        const float at = own.first.moved(slot).at;
        Projection& p = slots[slot] =
            project(meter, own, slot, rivals.empty() ? nullptr : rivals.data());
        for (const Train& other : rivals.subspan(rivals.empty() ? 0 : 1)) {
            if (presenceOf(other.slotNear(at)) != Presence::never) {
                p.variance += square(p.own * leakOf(meter, other, at)) / 2;
            }
        }
        if (square(p.own * own.first.amplitude) < 1.5F * leastOdds * p.variance) {
            return std::nullopt;
        }
    }
    return slots;
}

/// Whether a bracket holds pulses that are in no slot of its own or of a rival. Among those it is
/// likely to be chance.
bool hasStrangers(const PulseMeter& meter, Pulse first, std::span<const Train> rivals) {
    const float from = first.at - 0.7F;
    const float to = first.at + bracketSpan + 0.7F;
    const auto powerOf = [&](Pulse start) {
        const Comb comb = meter.slotsFrom(start.at);
        const auto isWithin = [&](int slot) {
            return std::abs(start.moved(slot).at - (from + to) / 2) < (to - from) / 2 + pulseWidth;
        };
        float sum = isWithin(identSlot) ? meter.power(start.moved(identSlot).at) : 0;
        for (int slot = 0; slot <= lastSlot; ++slot) {
            sum += isWithin(slot) && slot != emptySlot ? comb.powers[slot] : 0;
        }
        return sum;
    };
    float power = powerOf(first);
    for (const Train& rival : rivals) {
        power += powerOf(rival.first);
    }
    return meter.holdsMore(from, to, 1.1F * power + 0.8F * square(first.amplitude));
}

std::optional<Reading> readAlone(const PulseMeter& meter, Pulse byFirst, Pulse byLast) {
    const Pulse first{(byFirst.at + byLast.at) / 2, (byFirst.amplitude + byLast.amplitude) / 2};
    if (hasStrangers(meter, first, {})) {
        return std::nullopt;
    }
    const Train own{first, 0, turnOf(meter, {first, first.moved(lastSlot)})};
    const std::optional<Projections> slots = projectSlots(meter, own, {});
    std::optional<Reading> reading =
        slots ? readByAmplitude(*slots, first, 0).reading : std::nullopt;
    if (!reading) {
        return std::nullopt;
    }
    reading->isGarbled = hasOtherPulses(meter, *reading);
    return reading;
}

/// Whether the framing pulse on that side begins or ends something by itself, and the bracket that
/// it gives could be read.
bool isAnchor(const PulseMeter& meter, Pulse first, int side) {
    const Pulse frame = first.moved(frameOn(side));
    const float other = first.moved(frameOn(-side)).at;
    const float otherPower = meter.power(other) / first.power();
    // A rival may weaken the other framing pulse, but a lone pulse beside its place is not that.
    if (otherPower < 0.1F || (otherPower < 0.7F && std::abs(meter.skew(other)) > 0.28F) ||
        meter.power(frame.at + 0.8F * static_cast<float>(side)) > 0.3F * first.power()) {
        return false;
    }
    const unsigned loud = meter.slotsFrom(first.at).above(square(loudestRival) * first.power());
    return (loud & ((2U << lastSlot) - 1)) == 0 && !isLong(meter, frame) &&
           !isCovered(meter, frame, side);
}

/// Reads a reply that is weak or that others overlap, if its code is beyond doubt.
std::optional<Reading> readGarbled(const PulseMeter& meter, const Frames& frames) {
    const auto& [byFirst, byLast, isPair] = frames;
    if (!byFirst && !byLast) {
        return std::nullopt;
    }
    const auto timed = [&](Pulse first, int frame) {
        return meter.near(first.moved(frame).at, fineStep).moved(-frame);
    };
    const Pulse early = byFirst ? timed(*byFirst, 0) : timed(*byLast, lastSlot);
    const Pulse late = byFirst && byLast ? timed(*byLast, lastSlot) : early;
    std::vector<Train> rivals;
    // Only a rival on its own side can have spoilt a framing pulse.
    const int spoilt = byFirst ? later : earlier;
    findRivals(meter, early, spoilt, rivals);
    if (rivals.empty() && !(byFirst && byLast)) {
        return std::nullopt;
    }
    findRivals(meter, late, -spoilt, rivals);
    if (rivals.empty() && isPair) {
        return readAlone(meter, early, late);
    }
    if (rivals.empty() || rivals.size() > mostRivals) {
        return std::nullopt;
    }
    // Ours is measured on its framing pulse that lies further from the rival.
    const auto viewFor = [&](const Train& rival) { return rival.anchor == 0 ? late : early; };
    std::ranges::sort(rivals, std::greater(),
                      [&](const Train& rival) { return leakOf(meter, rival, viewFor(rival).at); });
    Train& rival = rivals.front();
    if (hasStrangers(meter, viewFor(rival), rivals)) {
        return std::nullopt;
    }
    rival.turn = turnOf(meter, {rival.first.moved(rival.anchor)});
    const bool isAnchored = (rival.anchor == 0 ? byLast : byFirst).has_value();
    Train own{viewFor(rival), isAnchored ? lastSlot - rival.anchor : rival.anchor};
    own.first = averaged(meter, own, rival.first);
    rival.first = averaged(meter, rival, own.first);
    own.turn = turnOf(meter, {own.first.moved(own.anchor)});

    const std::optional<Projections> slots = projectSlots(meter, own, rivals);
    if (!slots) {
        return std::nullopt;
    }
    auto [reading, isOpen] = readByAmplitude(*slots, own.first, rival.first.amplitude);
    // Phases can tell two replies apart, but not three.
    const auto coinciding = std::ranges::count_if(rivals, [&](const Train& other) {
        return leakOf(meter, other, own.first.at) > 0.2F * own.first.amplitude;
    });
    if (isOpen && isAnchored && coinciding == 1) {
        reading = readByPhase(meter, *slots, own, rival);
    }
    if (reading) {
        reading->isGarbled = true;
    }
    return reading;
}
