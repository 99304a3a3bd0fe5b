#pragma once

#include "core/burst/run/setup.hpp"
#include "core/burst/run/verdicts.hpp"
#include "core/burst/view/scope.hpp"
#include "core/run/dossier.hpp"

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
    /// Of a stream: the candidates that came before these, and the ascending rows whose cut-outs
    /// have been kept. The pictures of the others are blank.
    std::size_t earlier = 0;
    std::vector<std::size_t> pictured{};

    [[nodiscard]] bool isPictured(std::size_t row) const {
        return !setup->isStream || std::ranges::binary_search(pictured, row);
    }
    [[nodiscard]] Sightings sightings() const { return {candidates, known}; }
    /// Of the candidates, or else of the pulses put in. Without either, the middle of the data.
    [[nodiscard]] Candidate strongest() const;
};

/// With no candidates yet. Throws InputError.
Findings unsearched(const Scenario& scenario);

/// Keeps the findings with their run.
std::shared_ptr<const Dossier> dossierOf(std::shared_ptr<const Findings> findings);

/// Null unless the run was a search.
std::shared_ptr<const Findings> findingsOf(const RunResult& result);

} // namespace cw::burst
