#pragma once

#include "core/transponder/secondary/brackets.hpp"

#include <optional>

namespace cw::transponder {

/// Reads a reply that is weak or that others overlap, if its code is beyond doubt. `first` is its
/// first framing pulse, as measured on the framing pulses that seem clean.
std::optional<Reading> readGarbled(const PulseMeter& meter, Pulse first, bool isFirstClean,
                                   bool isLastClean);

} // namespace cw::transponder
