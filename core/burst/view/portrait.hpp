#pragma once

#include "core/burst/view/scope.hpp"
#include "core/run/sheet.hpp"

namespace cw::burst {

/// A page about one burst, for RunResult::portrait: its profile, dedispersed spectrogram, spectrum,
/// DM-time plane and numbers. `name` is such as "Candidate 3".
Sheet portray(const Scope& scope, const Candidate& burst, const std::string& name,
              const RunContext& context);

} // namespace cw::burst
