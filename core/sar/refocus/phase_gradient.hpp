#pragma once

#include "core/run/kind.hpp"
#include "core/sar/refocus/history.hpp"

namespace cw::sar {

/// The phase error that some histories share.
struct PhaseError {
    /// With no mean and no trend, as far as those are defined.
    Phases phases;
    /// False if the phases jump about so much that they have no trend. The image's place along the
    /// track is then arbitrary.
    bool isPlaced = true;
};

/// Phase-gradient autofocus on the histories of bright points, from a `guess` that may be empty.
/// The phases are all zero if the points tell nothing. Throws Cancelled.
PhaseError findPhaseError(std::span<const History> points, const Phases& guess,
                          const RunContext& context);

/// Subtracts the line that fits best. Empty weights are all alike.
void removeTrend(Phases& phases, std::span<const double> weights = {});

} // namespace cw::sar
