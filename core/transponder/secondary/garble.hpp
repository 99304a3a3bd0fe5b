#pragma once

#include "core/transponder/secondary/brackets.hpp"

#include <optional>

namespace cw::transponder {

/// A reply cannot be read where another's amplitude in one of its slots is this many times its own.
inline constexpr float loudestRival = 4;

/// A bracket's first framing pulse, as each of the two would have it, where that can be trusted.
struct Frames {
    std::optional<Pulse> byFirst;
    std::optional<Pulse> byLast;
    /// Whether the two agree.
    bool isPair = false;
};

/// Whether the framing pulse on that side begins or ends something by itself, and the bracket that
/// it gives could be read.
bool isAnchor(const PulseMeter& meter, Pulse first, int side);

/// Reads a reply that is weak or that others overlap, if its code is beyond doubt.
std::optional<Reading> readGarbled(const PulseMeter& meter, const Frames& frames);

} // namespace cw::transponder
