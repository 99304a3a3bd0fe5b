#include "core/transponder/secondary/garble.hpp"

#include "core/transponder/secondary/carriers.hpp"

#include <utility>

namespace cw::transponder {
namespace {

/// The logarithm of the odds that each slot's verdict needs.
constexpr float leastOdds = 4;
/// The share of a pulse's amplitude by which its shape, level and place may differ from the model.
constexpr float mismatch = 0.12F;
constexpr std::size_t mostRivals = 4;

float square(float x) {
    return x * x;
}

/// The slots of one reply.
struct Train {
    Pulse first;
    /// The framing pulse that lies clear of the other reply.
    int anchor = 0;
    /// Of its carrier, in radians a sample.
    float turn = 0;

    [[nodiscard]] int slotNear(float at) const {
        return static_cast<int>(std::floor((at - first.at) / slotSpacing + 0.5F));
    }

    [[nodiscard]] float offsetFrom(float at) const { return first.moved(slotNear(at)).at - at; }
};

Presence presenceOf(int slot) {
    if (slot == 0 || slot == lastSlot) {
        return Presence::always;
    }
    const bool isCode = slot > 0 && slot < lastSlot && slot != emptySlot;
    return isCode || slot == identSlot ? Presence::unknown : Presence::never;
}

float turnOf(const PulseMeter& meter, std::span<const Pulse> pulses) {
    Complex sum;
    for (const Pulse pulse : pulses) {
        const auto [first, row] = meter.place(pulse.at);
        const Complex* z = meter.samples(first);
        // A pulse that falls on one sample says nothing, and then the carrier is taken as centred.
        sum += 0.1F * square(pulse.amplitude);
        for (int tap = 1; tap < meter.shape().taps; ++tap) {
            sum += row.gate[tap] * row.gate[tap - 1] * z[tap] * std::conj(z[tap - 1]);
        }
    }
    return std::arg(sum);
}

/// About the amplitude that a rival's pulse shows in the slot at that time.
float leakOf(const PulseMeter& meter, const Train& rival, float at) {
    const float width = 0.25F + 0.4F / meter.shape().samplesPerMicrosecond;
    return rival.first.amplitude * std::exp(-square(rival.offsetFrom(at) / width));
}

/// Adds the replies that overlap ours and end beyond it on one side. The last pulse on a grid that
/// has a partner within our bracket is a framing pulse.
void findRivals(const PulseMeter& meter, Pulse own, int side, std::vector<Train>& rivals) {
    constexpr float step = 0.25F;
    const float frame = own.moved(frameOn(side)).at;
    const auto outward = static_cast<float>(side);
    const float least = square(std::max(0.2F * own.amplitude, 4.5F * meter.scatter()));
    const std::size_t known = rivals.size();
    std::array<float, 3> powers{};
    for (int i = static_cast<int>((bracketSpan + 1) / step); i > 0; --i) {
        const float at = frame + outward * static_cast<float>(i) * step;
        powers = {powers[1], powers[2], meter.power(at)};
        if (powers[1] < least || powers[1] < powers[0] || powers[1] <= powers[2]) {
            continue;
        }
        const Pulse outer = meter.near(at + outward * step);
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
            rivals.push_back(rival);
        }
    }
}

/// The samples of one of our slots, along our pulse and then across it towards the rival's.
struct Projection {
    Complex along{};
    Complex across{};
    /// The same for our pulse and the rival's, each of unit amplitude.
    float own = 0;
    Complex rivalAlong{};
    float rivalAcross = 0;
    /// Of each of the two values: noise, and all that the two pulses do not explain.
    float variance = 0;
};

using Taps = std::array<Complex, PulseShape::mostTaps>;

/// The train's pulse that is nearest to `at`, on the taps of that place.
Taps modelOf(const PulseMeter& meter, const Train& train, float at) {
    const PulseShape& shape = meter.shape();
    const float lead =
        meter.place(at).row.lead - train.offsetFrom(at) * shape.samplesPerMicrosecond;
    Taps taps{};
    Complex carrier = std::polar(1.0F, train.turn * lead);
    const Complex turn = std::polar(1.0F, train.turn);
    for (int tap = 0; tap < shape.taps; ++tap, carrier *= turn) {
        taps[tap] =
            carrier * shape.height((lead + static_cast<float>(tap)) / shape.samplesPerMicrosecond);
    }
    return taps;
}

/// Takes from `taps` their part along a unit vector, and gives that.
Complex takeOut(const Taps& unit, Taps& taps, int count) {
    Complex part;
    for (int tap = 0; tap < count; ++tap) {
        part += std::conj(unit[tap]) * taps[tap];
    }
    for (int tap = 0; tap < count; ++tap) {
        taps[tap] -= part * unit[tap];
    }
    return part;
}

/// Gives the length that they had.
float normalize(Taps& taps, int count) {
    float energy = 1e-6F;
    for (int tap = 0; tap < count; ++tap) {
        energy += std::norm(taps[tap]);
    }
    const float length = std::sqrt(energy);
    for (int tap = 0; tap < count; ++tap) {
        taps[tap] /= length;
    }
    return length;
}

Projection project(const PulseMeter& meter, const Train& own, const Train* rival, float at) {
    const int count = meter.shape().taps;
    const auto [first, row] = meter.place(at);
    Taps rest{};
    std::copy_n(meter.samples(first), count, rest.begin());
    Projection p;
    Taps unit = modelOf(meter, own, at);
    p.own = normalize(unit, count);
    p.along = takeOut(unit, rest, count);
    if (rival != nullptr && presenceOf(rival->slotNear(at)) != Presence::never) {
        Taps other = modelOf(meter, *rival, at);
        p.rivalAlong = takeOut(unit, other, count);
        p.rivalAcross = normalize(other, count);
        p.across = takeOut(other, rest, count);
    }
    float left = -meter.noise() * row.gateSum * 1.5F;
    for (int tap = 0; tap < count; ++tap) {
        left += row.gate[tap] * std::norm(rest[tap]);
    }
    p.variance = meter.noise() + std::max(left, 0.0F) / 2 +
                 square(mismatch) * (std::norm(p.along) + std::norm(p.across) +
                                     square(0.5F * p.own * own.first.amplitude));
    return p;
}

using Projections = std::array<Projection, lastSlot + 1>;

/// Takes the rival out of each slot as far as its timing allows, and judges the amplitude that is
/// left. It asks nothing of the phases, which old transponders start anew with each pulse.
std::optional<Reading> readByAmplitude(const Projections& slots, Pulse first, float rivalLevel) {
    Reading reading{first};
    const float level = first.amplitude;
    const float rivalPower = square(rivalLevel) / 2;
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
        if (std::abs(odds) < leastOdds ||
            allowed == (isThere ? Presence::never : Presence::always) ||
            (isThere && square(amplitude - level) > square(0.15F * level) + 5 * variance)) {
            return std::nullopt;
        }
        if (isThere) {
            reading.slots |= 1U << slot;
            sum += amplitude / variance;
            weights += 1 / variance;
        }
    }
    reading.first.amplitude = sum / weights;
    return reading;
}

/// The complex amplitude of a train's clean framing pulse.
Complex phasorOf(const PulseMeter& meter, const Train& train) {
    const Projection p = project(meter, train, nullptr, train.first.moved(train.anchor).at);
    return p.along / p.own;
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
            Projection p = project(meter, rival, nullptr, rival.first.moved(slot).at);
            p.rivalAlong = std::exchange(p.own, 0);
            addRival(slots.emplace_back(sharedOf(p, ownPhasor, rivalPhasor)), slot);
        }
    }
    const std::optional<unsigned> pulses = separateCarriers(slots);
    if (!pulses || (*pulses >> rival.anchor & 1U) == 0) {
        return std::nullopt;
    }
    return Reading{{own.first.at, std::sqrt(std::norm(ownPhasor))}, *pulses};
}

/// The rival that leaks most is modelled, and the others count as noise.
Projections projectSlots(const PulseMeter& meter, const Train& own, std::span<const Train> rivals) {
    Projections slots;
    for (int slot = 0; slot <= lastSlot; ++slot) {
        const float at = own.first.moved(slot).at;
        slots[slot] = project(meter, own, rivals.empty() ? nullptr : rivals.data(), at);
        for (const Train& other : rivals.subspan(rivals.empty() ? 0 : 1)) {
            if (presenceOf(other.slotNear(at)) != Presence::never) {
                slots[slot].variance += square(slots[slot].own * leakOf(meter, other, at)) / 2;
            }
        }
    }
    return slots;
}

} // namespace

std::optional<Reading> readGarbled(const PulseMeter& meter, Pulse first, bool isFirstClean,
                                   bool isLastClean) {
    std::vector<Train> rivals;
    findRivals(meter, first, earlier, rivals);
    findRivals(meter, first, later, rivals);
    if (rivals.size() > mostRivals || (rivals.empty() && !(isFirstClean && isLastClean))) {
        return std::nullopt;
    }
    std::ranges::sort(rivals, std::greater(),
                      [&](const Train& rival) { return leakOf(meter, rival, first.at); });
    Train own{first};
    const std::array frames{first, first.moved(lastSlot)};
    if (rivals.empty()) {
        own.turn = turnOf(meter, frames);
        return readByAmplitude(projectSlots(meter, own, rivals), first, 0);
    }
    Train& rival = rivals.front();
    own.anchor = lastSlot - rival.anchor;
    const bool isAnchored = own.anchor == 0 ? isFirstClean : isLastClean;
    own.turn = turnOf(meter, std::span(frames).subspan((own.anchor == 0) == isAnchored ? 0 : 1, 1));
    rival.turn = turnOf(meter, std::array{rival.first.moved(rival.anchor)});

    const Projections slots = projectSlots(meter, own, rivals);
    std::optional<Reading> reading = readByAmplitude(slots, first, rival.first.amplitude);
    if (!reading && isAnchored) {
        reading = readByPhase(meter, slots, own, rival);
    }
    if (reading) {
        reading->isGarbled = true;
    }
    return reading;
}

} // namespace cw::transponder
