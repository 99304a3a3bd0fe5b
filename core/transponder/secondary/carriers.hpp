#pragma once

#include "core/base/numbers.hpp"

#include <array>
#include <optional>
#include <span>

namespace cw::transponder {

inline constexpr int partsOfTurn = 512;
extern const std::array<Complex, partsOfTurn> phasorsOfParts;

inline Complex phasorAt(int part) {
    return phasorsOfParts[static_cast<unsigned>(part) % partsOfTurn];
}

enum class Presence { never, always, unknown };

/// One reply's part in a SharedSlot.
struct SlotShare {
    Presence presence = Presence::never;
    /// From the framing pulse at which the reply's phase is 0.
    int distance = 0;
    float energy = 0;
    Complex match{};
};

/// The samples where two replies may each have a pulse, of unit phasors p and q. Their squared
/// misfit, in variances, is `unexplained`, plus energy - Re(conj(p) match) for each pulse that is
/// there, plus Re(conj(p) overlap q) if both are.
struct SharedSlot {
    float unexplained = 0;
    std::array<SlotShare, 2> shares{};
    Complex overlap{};
};

/// Tells two replies apart by the steady turning of each one's phase from slot to slot. Bit k says
/// whether the first has a pulse in slots[k]. Gives nothing unless one answer fits, and no other.
std::optional<unsigned> separateCarriers(std::span<const SharedSlot> slots);

} // namespace cw::transponder
