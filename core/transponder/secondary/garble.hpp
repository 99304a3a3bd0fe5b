#pragma once

#include "core/transponder/secondary/brackets.hpp"

#include <optional>

namespace cw::transponder {

/// A reply cannot be read where another's amplitude in one of its slots is this many times its own.
inline constexpr float loudestRival = 4;

/// A bracket's first framing pulse, as each of the two would have it, if it is loud enough.
struct Frames {
    std::optional<Pulse> byFirst;
    std::optional<Pulse> byLast;
    /// Whether the two agree.
    bool isPair = false;
};

/// Reads a reply that is weak or that others overlap, if its code is beyond doubt.
std::optional<Reading> readGarbled(const PulseMeter& meter, const Frames& frames);

} // namespace cw::transponder
