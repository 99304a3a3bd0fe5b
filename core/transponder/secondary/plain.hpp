#pragma once

// The quick way to read a reply that nothing overlaps.

#include "core/transponder/secondary/brackets.hpp"

#include <optional>

namespace cw::transponder {

/// For a reply in which every slot is clearly empty or clearly holds one of its pulses, and which
/// has little else between them.
std::optional<Reading> readPlain(const PulseMeter& meter, Pulse first);

/// Whether no other reply of like level overlaps it on the same grid, and so passes for part of it.
bool hasGridToItself(const PulseMeter& meter, const Reading& reading);

bool hasIdent(const PulseMeter& meter, const Reading& reading);

} // namespace cw::transponder
