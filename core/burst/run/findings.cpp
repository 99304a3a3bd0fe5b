#include "core/burst/run/findings.hpp"

#include "core/burst/run/outputs.hpp"
#include "core/burst/run/score.hpp"

namespace cw::burst {
namespace {

/// A picture cannot show more marks.
constexpr std::size_t mostKnown = 10'000;

class SearchReel final : public Reel {
public:
    explicit SearchReel(std::shared_ptr<const Findings> findings)
        : findings_(std::move(findings)) {}

    [[nodiscard]] const std::shared_ptr<const Findings>& findings() const { return findings_; }

    [[nodiscard]] Axis times() const override { return {}; }
    [[nodiscard]] std::vector<Selector> selectors() const override { return {}; }
    [[nodiscard]] Still show(const Cue& /*cue*/, const RunContext& /*context*/) const override {
        throw std::out_of_range("a search has no frames");
    }

    [[nodiscard]] bool writeDatasets(const Scenario& scenario,
                                     const RunContext& context) const override {
        Outputs(scenario, *findings_->setup, context).write(*findings_, context);
        return true;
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

std::shared_ptr<const Reel> reelOf(std::shared_ptr<const Findings> findings) {
    return std::make_shared<SearchReel>(std::move(findings));
}

std::shared_ptr<const Findings> findingsOf(const Reel& reel) {
    const auto* ours = dynamic_cast<const SearchReel*>(&reel);
    return ours != nullptr ? ours->findings() : nullptr;
}

} // namespace cw::burst
