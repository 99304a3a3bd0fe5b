#include "core/burst/run/findings.hpp"

#include "core/burst/run/outputs.hpp"
#include "core/burst/run/score.hpp"
#include "core/burst/run/tables.hpp"

namespace cw::burst {
namespace {

/// A picture cannot show more marks.
constexpr std::size_t mostKnown = 10'000;
constexpr double frameSamples = 2048;

class SearchReel final : public Reel {
public:
    SearchReel(std::shared_ptr<const Findings> findings, bool isSearched)
        : findings_(std::move(findings)), isSearched_(isSearched),
          strongest_(findings_->strongest()) {}

    [[nodiscard]] const std::shared_ptr<const Findings>& findings() const { return findings_; }

    [[nodiscard]] Axis times() const override {
        const SourceInfo& source = findings_->setup->info();
        const double frames = std::ceil(static_cast<double>(source.samples) / frameSamples);
        return {source.startTime(), frameSamples * source.band.sampleTime,
                static_cast<std::size_t>(frames)};
    }

    [[nodiscard]] std::vector<Selector> selectors() const override { return {}; }

    [[nodiscard]] std::size_t bestFrame() const override {
        const Axis frames = times();
        return static_cast<std::size_t>((frames.clamp(strongest_.time) - frames.start) /
                                        frames.step);
    }

    [[nodiscard]] Still show(const Cue& cue, const RunContext& context) const override {
        const Axis frames = times();
        const double start = frames.at(cue.frame);
        Pictures pictures = findings_->scope->show({.time = start + frames.step / 2,
                                                    .span = frames.step,
                                                    .dm = strongest_.dm,
                                                    .pulseTime = cue.cursor ? cue.cursor->x : NAN},
                                                   findings_->sightings(), context);
        const double middle = pictures.dedispersed->info().y.values.middle();
        Still still{pictures.dedispersed,
                    cue.cursor.value_or(Marker::Place{pictures.peak.time, middle}),
                    {std::move(pictures.series), std::move(pictures.spectrum)},
                    {},
                    {}};
        const std::vector<Candidate>& all = findings_->candidates;
        const std::span within(
            std::ranges::lower_bound(all, start, {}, &Candidate::time),
            std::ranges::lower_bound(all, start + frames.step, {}, &Candidate::time));
        still.found = candidateListing(findings_->setup->info(), within, {},
                                       static_cast<std::size_t>(within.data() - all.data()));
        for (const Candidate& candidate : within) {
            still.places.push_back({candidate.time, middle});
        }
        return still;
    }

    [[nodiscard]] bool writeDatasets(const Scenario& scenario,
                                     const RunContext& context) const override {
        if (isSearched_) {
            Outputs(scenario, *findings_->setup, context).write(*findings_, context);
        }
        return isSearched_;
    }

private:
    std::shared_ptr<const Findings> findings_;
    bool isSearched_;
    Candidate strongest_;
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

std::shared_ptr<const Reel> reelOf(std::shared_ptr<const Findings> findings, bool isSearched) {
    return std::make_shared<SearchReel>(std::move(findings), isSearched);
}

std::shared_ptr<const Findings> findingsOf(const Reel& reel) {
    const auto* ours = dynamic_cast<const SearchReel*>(&reel);
    return ours != nullptr ? ours->findings() : nullptr;
}

} // namespace cw::burst
