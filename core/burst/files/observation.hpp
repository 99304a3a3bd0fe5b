#pragma once

// What the readers of spectra and of voltages share.

#include "core/burst/source.hpp"
#include "core/run/kind.hpp"

namespace cw::burst {

/// In degrees, from "hh:mm:ss.s" and from "-dd:mm:ss.s". Nothing for any other text.
std::optional<double> rightAscensionOf(const std::string& text);
std::optional<double> declinationOf(const std::string& text);

void describeObservation(const Observation& observation, Description& lines);

/// Narrows a whole recording to `input.start` and `input.duration`. Throws FieldError.
void choosePart(const Scenario& scenario, SourceInfo& info);

} // namespace cw::burst
