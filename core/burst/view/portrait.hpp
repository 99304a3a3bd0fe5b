#pragma once

#include "core/burst/view/scope.hpp"
#include "core/run/sheet.hpp"

namespace cw::burst {

// Both read their samples afresh and at full resolution, and leave nothing in the scope.

/// A burst's dedispersed spectrogram, binned so that it shows.
std::shared_ptr<const Raster> closeUp(const Scope& scope, const Candidate& burst,
                                      const Sightings& sightings, const RunContext& context);

/// A page about one burst, for RunResult::portrait: its profile, dedispersed spectrogram, spectrum,
/// DM-time plane and numbers. `name` is such as "Candidate 3".
Sheet portray(const Scope& scope, const Candidate& burst, const std::string& name,
              const RunContext& context);

} // namespace cw::burst
