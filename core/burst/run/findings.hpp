#pragma once

#include "core/burst/run/setup.hpp"
#include "core/burst/run/verdicts.hpp"
#include "core/burst/view/scope.hpp"
#include "core/run/reel.hpp"

namespace cw::burst {

/// What a search found, with all that it takes to look at it again. Any thread may use it.
struct Findings {
    std::shared_ptr<const Setup> setup;
    /// Of the setup's source and cleaning.
    std::shared_ptr<const Scope> scope;
    /// In the order of time, as the rows of RunResult::found are.
    std::vector<Candidate> candidates{};
    /// The setup's truth, to be marked on pictures.
    std::vector<Candidate> known{};

    [[nodiscard]] Sightings sightings() const { return {candidates, known}; }
};

/// Those of the run that made this reel, or with no candidates those of Kind::reel. Null for a reel
/// of another kind.
std::shared_ptr<const Findings> findingsOf(const Reel& reel);

} // namespace cw::burst
