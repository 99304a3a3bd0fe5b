#include "core/burst/run/findings.hpp"

#include "core/burst/run/dataset.hpp"
#include "core/burst/run/outputs.hpp"
#include "core/burst/run/score.hpp"
#include "core/burst/view/portrait.hpp"

namespace cw::burst {
namespace {

/// A picture cannot show more marks.
constexpr std::size_t mostKnown = 10'000;

class SearchDossier final : public Dossier {
public:
    explicit SearchDossier(std::shared_ptr<const Findings> findings)
        : findings_(std::move(findings)) {}

    [[nodiscard]] const std::shared_ptr<const Findings>& findings() const { return findings_; }

    [[nodiscard]] std::optional<std::size_t> bestRow() const override {
        const std::vector<Candidate>& all = findings_->candidates;
        if (all.empty()) {
            return std::nullopt;
        }
        return std::ranges::max_element(all, {}, &Candidate::snr) - all.begin();
    }

    [[nodiscard]] std::vector<std::size_t> pagedRows(const Scenario& scenario) const override {
        return chooseCutouts(scenario, *findings_);
    }

    [[nodiscard]] std::vector<Sheet> portray(std::span<const std::size_t> rows,
                                             const RunContext& context) const override {
        return burst::portray(*findings_->scope, findings_->candidates, rows, context,
                              findings_->earlier);
    }

    void writeDatasets(const Scenario& scenario, const RunContext& context) const override {
        if (findings_->setup->isStream) {
            refuseRecordings(context);
        }
        Outputs(scenario, *findings_->setup, context).write(*findings_, context);
    }

private:
    std::shared_ptr<const Findings> findings_;
};

} // namespace

Candidate Findings::strongest() const {
    if (const std::vector<Candidate>& bursts = candidates.empty() ? known : candidates;
        !bursts.empty()) {
        return std::ranges::max(bursts, {}, &Candidate::snr);
    }
    const SourceInfo& source = setup->info();
    return {.dm = setup->search.lowestDm,
            .time = source.startTime() +
                    static_cast<double>(source.samples) * source.band.sampleTime / 2};
}

Findings unsearched(const Scenario& scenario) {
    const auto setup = std::make_shared<const Setup>(scenario);
    Findings findings{setup, std::make_shared<const Scope>(setup->source, setup->clean)};
    const std::vector<Expected> expected = expectedPulses(*setup);
    for (const Expected& pulse : std::span(expected).first(std::min(expected.size(), mostKnown))) {
        findings.known.push_back(pulse.candidate);
    }
    return findings;
}

std::shared_ptr<const Dossier> dossierOf(std::shared_ptr<const Findings> findings) {
    return std::make_shared<SearchDossier>(std::move(findings));
}

std::shared_ptr<const Findings> findingsOf(const RunResult& result) {
    const auto* ours = dynamic_cast<const SearchDossier*>(result.dossier.get());
    return ours != nullptr ? ours->findings() : nullptr;
}

} // namespace cw::burst
