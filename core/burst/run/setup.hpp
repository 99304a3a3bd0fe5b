#pragma once

#include "core/burst/clean/settings.hpp"
#include "core/burst/engine/search_plan.hpp"
#include "core/burst/model/sky.hpp"
#include "core/burst/source.hpp"
#include "core/scenario/scenario.hpp"

#include <mutex>

namespace cw::burst {

/// Shorter data can be looked at, but their noise cannot be measured well enough to search them.
inline constexpr std::int64_t fewestSamples = 256;

/// A stream with no known end is planned as if it lasted so many seconds.
inline constexpr double usualStreamSeconds = 3600;

/// A scenario's data, and how they are to be searched, with nothing left automatic. Any thread may
/// use it.
class Setup {
public:
    /// Reads little more than headers. Throws InputError.
    explicit Setup(const Scenario& scenario);
    /// Another's search, for what has come of its stream.
    Setup(const Setup& planned, std::shared_ptr<const Source> came);

    [[nodiscard]] const SourceInfo& info() const { return source->info(); }
    [[nodiscard]] const Band& band() const { return info().band; }
    [[nodiscard]] bool isSearchable() const { return info().samples >= fewestSamples; }

    /// The sky's pulses, of which there may be millions.
    [[nodiscard]] std::vector<TruePulse> truth() const {
        return listPulses(sky, band(), info().samples);
    }

    /// Made when first asked for. Throws InputError.
    [[nodiscard]] const SearchPlan& plan() const;
    /// Roughly how many candidates above an S/N noise alone gives.
    [[nodiscard]] double falseAlarms(double snr) const;
    /// The S/N that a candidate has to reach. An automatic one needs the plan.
    [[nodiscard]] double threshold() const;

    /// If so, the spectra come from packets and only to a run, and the source has none.
    bool isStream = false;
    std::shared_ptr<const Source> source;
    /// What is simulated or injected.
    Sky sky;
    CleanSettings clean;
    SearchSettings search;
    /// The source's too.
    std::vector<std::string> warnings;

private:
    /// Names the data in messages.
    std::string name_;
    std::optional<double> threshold_;
    mutable std::mutex planning_;
    mutable std::optional<SearchPlan> plan_;
};

} // namespace cw::burst
