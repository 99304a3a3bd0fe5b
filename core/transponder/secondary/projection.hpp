#pragma once

#include "core/transponder/secondary/carriers.hpp"
#include "core/transponder/secondary/pulse_meter.hpp"

namespace cw::transponder {

/// The slots of one reply.
struct Train {
    Pulse first;
    /// The framing pulse that lies clear of the other reply.
    int anchor = 0;
    /// Of its carrier from sample to sample, in the parts of phasorAt.
    int turn = 0;

    [[nodiscard]] int slotNear(float at) const {
        // Made positive, since a cast is quicker than a floor.
        constexpr int lift = 100;
        return static_cast<int>((at - first.at) / slotSpacing + (lift + 0.5F)) - lift;
    }

    [[nodiscard]] float offsetFrom(float at) const { return first.moved(slotNear(at)).at - at; }
};

constexpr Presence presenceOf(int slot) {
    if (slot == 0 || slot == lastSlot) {
        return Presence::always;
    }
    const bool isCode = slot > 0 && slot < lastSlot && slot != emptySlot;
    return isCode || slot == identSlot ? Presence::unknown : Presence::never;
}

/// Train::turn, from some of its pulses that nothing overlaps.
int turnOf(const PulseMeter& meter, std::initializer_list<Pulse> pulses);

/// The samples of one of a reply's slots, along its pulse and then across that towards a rival's.
struct Projection {
    Complex along{};
    Complex across{};
    /// The same for the two pulses, each of unit amplitude.
    float own = 0;
    Complex rivalAlong{};
    float rivalAcross = 0;
    Presence rival = Presence::never;
    /// Of each of the two values: noise, and all that the two pulses do not explain.
    float variance = 0;
};

/// The rival may be null.
Projection project(const PulseMeter& meter, const Train& own, int slot, const Train* rival);

} // namespace cw::transponder
