#pragma once

// A round of refinement: some estimates each get a cut-out, and are measured on it.

#include "core/burst/clean/settings.hpp"
#include "core/burst/detection/measurement.hpp"
#include "core/burst/source.hpp"
#include "core/run/kind.hpp"

namespace cw::burst {

struct Round {
    FilterRules rules;
    /// Whether it calls sharpen() in place of measure().
    bool sharpens = false;
};

/// Replaces the estimates by what the round makes of them. A context's team shares that by time;
/// otherwise it is used as by gatherCutouts.
void measureRound(const Source& source, const CleanSettings& cleaning, const Round& round,
                  std::span<Estimate* const> estimates, const RunContext& context);

/// A team's Parts::serve, for a leader that measures.
std::string serveRound(const Source& source, const CleanSettings& cleaning, std::string_view bytes,
                       const RunContext& context);

} // namespace cw::burst
