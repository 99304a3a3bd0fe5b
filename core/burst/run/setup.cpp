#include "core/burst/run/setup.hpp"

#include "core/base/numbers.hpp"
#include "core/burst/fields.hpp"
#include "core/burst/live/stream_source.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

#include <numeric>

namespace cw::burst {
namespace {

constexpr double usualDm = 2000;
/// Below this, scattering and the sweep within a channel hide the more distant bursts.
constexpr double lowFrequency = 400e6;
constexpr double leastThreshold = 7;
constexpr double falseCandidates = 0.01;
/// In seconds. A stream's candidates wait for the longest sweep.
constexpr double usualStreamSweep = 60;

/// To some significant digits.
double roundedDown(double value, int digits) {
    if (value <= 0) {
        return 0;
    }
    const double scale = std::pow(10.0, digits - 1 - std::floor(std::log10(value)));
    return std::floor(value * scale) / scale;
}

std::string secondsOf(const Band& band, double samples) {
    return formatFigure(samples * band.sampleTime, "s");
}

/// The DM whose sweep is as long as the data.
double longestDm(const SourceInfo& source) {
    return static_cast<double>(source.samples) / source.band.sweep(1);
}

double automaticDm(const Setup& setup, double lowest) {
    const SourceInfo& source = setup.info();
    const Band& band = source.band;
    const double middle = std::midpoint(band.frequencies.front(), band.frequencies.back());
    const double prompt =
        setup.isStream ? usualStreamSweep / band.sampleTime / band.sweep(1) : HUGE_VAL;
    const double usual = std::max(std::min(usualDm * std::min(middle / lowFrequency, 1.0), prompt),
                                  2 * std::max(lowest, band.coherentDm));
    const double longest = longestDm(source);
    const double most = longest / (2 * lowest < longest ? 2 : 1);
    return std::max(roundedDown(std::min(usual, most), 2), lowest);
}

/// There is nothing to dedisperse, so the one trial only names the DM.
void chooseOwnDm(Setup& setup, const Scenario& scenario) {
    const SearchFields& f = fields().search;
    const double dm = setup.info().observation.dm.value_or(0);
    setup.search.lowestDm = setup.search.highestDm = dm;
    setup.search.dms = {dm};
    setup.search.integrate = false;
    if (dm < scenario.quantity(f.minDm) ||
        (!scenario.isAuto(f.maxDm) && dm > scenario.quantity(f.maxDm))) {
        setup.warnings.push_back(fmt::format(
            "The data have one channel, so they are searched at their own DM of {:.6g} alone.",
            dm));
    }
}

void chooseDms(Setup& setup, const Scenario& scenario) {
    const SearchFields& f = fields().search;
    const SourceInfo& source = setup.info();
    const double lowest = scenario.quantity(f.minDm);
    double highest =
        scenario.isAuto(f.maxDm) ? automaticDm(setup, lowest) : scenario.quantity(f.maxDm);
    if (highest < lowest) {
        scenario.reject(f.maxDm, fmt::format("{} is below the lowest DM, {}; give the lower first",
                                             highest, lowest));
    }
    if (const double longest = roundedDown(longestDm(source), 3);
        setup.isSearchable() && highest > longestDm(source)) {
        const std::string length = secondsOf(source.band, static_cast<double>(source.samples));
        if (lowest > longest) {
            scenario.reject(f.minDm,
                            fmt::format("a burst at DM {} sweeps for {}, and the data last {}; "
                                        "begin below DM {:.6g}, or take more data",
                                        lowest, secondsOf(source.band, source.band.sweep(lowest)),
                                        length, longest));
        }
        setup.warnings.push_back(fmt::format("The search ends at DM {:.6g} and not at {}, since a "
                                             "longer sweep would not fit into {} of data.",
                                             longest, highest, length));
        highest = longest;
    }
    setup.search.lowestDm = lowest;
    setup.search.highestDm = highest;
    if (!scenario.isAuto(f.trials)) {
        const std::size_t count = highest > lowest ? countOf(scenario, f.trials) : 1;
        for (std::size_t trial = 0; trial < count; ++trial) {
            const double share =
                count > 1 ? static_cast<double>(trial) / static_cast<double>(count - 1) : 0.5;
            setup.search.dms.push_back(std::lerp(lowest, highest, share));
        }
    }
}

void chooseWidest(Setup& setup, const Scenario& scenario) {
    const Field& field = fields().search.maxWidth;
    const Band& band = setup.band();
    const double most = static_cast<double>(setup.info().samples) / 8;
    const double usual = setup.isStream ? std::min(2 / band.sampleTime, 2048.0)
                                        : std::max(2 / band.sampleTime, 2048.0);
    const double wanted =
        scenario.isAuto(field) ? usual : scenario.quantity(field) / band.sampleTime;
    if (!scenario.isAuto(field) && wanted > most && setup.isSearchable()) {
        setup.warnings.push_back(
            fmt::format("Boxcars end at {}, which is an eighth of the data, and not at {}.",
                        secondsOf(band, most), scenario.text(field)));
    }
    setup.search.widest = std::max(std::min(wanted, most), 1.0);
}

void warnOfUnsearchedPulses(Setup& setup) {
    const auto look = [&](const Pulse& pulse, const char* name, std::size_t index) {
        if (setup.band().channels() > 1 &&
            (pulse.dm < setup.search.lowestDm || pulse.dm > setup.search.highestDm)) {
            setup.warnings.push_back(
                fmt::format("{} {} has DM {:.6g}, and the search covers {:.6g} to {:.6g}.", name,
                            index + 1, pulse.dm, setup.search.lowestDm, setup.search.highestDm));
        }
    };
    for (std::size_t index = 0; index < setup.sky.bursts.size(); ++index) {
        look(setup.sky.bursts[index], "Burst", index);
    }
    for (std::size_t index = 0; index < setup.sky.pulsars.size(); ++index) {
        look(setup.sky.pulsars[index].pulse, "Pulsar", index);
    }
}

double alarmsAmong(double boxcars, double snr) {
    // Refinement climbs to the peaks of a smooth field in time, DM and width, and in three
    // dimensions those outnumber the crossings of a grid as snr³. The 12 is fitted to noise.
    const double peaks = snr * snr * snr / 12;
    return boxcars * peaks * std::erfc(snr / std::numbers::sqrt2) / 2;
}

} // namespace

Setup::Setup(const Scenario& scenario) : isStream(takesPackets(scenario)) {
    const SearchFields& f = fields().search;
    OpenedSource opened = openSource(scenario);
    source = std::move(opened.source);
    sky = std::move(opened.sky);
    warnings = info().warnings;
    const std::vector<std::string>& files = scenario.paths(fields().inputFiles);
    const char* unnamed = isStream ? "the stream" : "the simulation";
    name_ = files.empty() ? unnamed : files.front();

    (band().channels() > 1 ? chooseDms : chooseOwnDm)(*this, scenario);
    chooseWidest(*this, scenario);
    warnOfUnsearchedPulses(*this);
    clean = cleanSettingsOf(scenario, info(), search.highestDm, search.widest);
    // The filter would remove all that a search of DM 0 asks for.
    clean.zeroDm = clean.zeroDm && band().sweep(search.highestDm) >= 1;
    search.tolerance = scenario.quantity(f.tolerance);
    search.bruteForce = scenario.word(f.method) != f.method.choices.front();
    search.zeroDm = clean.zeroDm;
    search.masked = clean.masked;
    if (!scenario.isAuto(f.snr)) {
        threshold_ = scenario.quantity(f.snr);
    }
}

Setup::Setup(const Setup& planned, std::shared_ptr<const Source> came)
    : isStream(planned.isStream), source(std::move(came)), sky(planned.sky), clean(planned.clean),
      search(planned.search), warnings(planned.warnings), name_(planned.name_),
      threshold_(planned.threshold()) {}

const SearchPlan& Setup::plan() const {
    if (!isSearchable()) {
        throw InputError(
            fmt::format("{}: is too short to search, with {} samples; a search needs at least {}",
                        name_, info().samples, fewestSamples));
    }
    const std::scoped_lock lock(planning_);
    if (!plan_) {
        plan_ = planSearch(band(), info().samples, search);
    }
    return *plan_;
}

double Setup::falseAlarms(double snr) const {
    return alarmsAmong(independentBoxcars(plan()), snr);
}

double Setup::threshold() const {
    if (threshold_) {
        return *threshold_;
    }
    const double boxcars = independentBoxcars(plan());
    int tenths = 10 * leastThreshold;
    while (alarmsAmong(boxcars, tenths / 10.0) > falseCandidates) {
        ++tenths;
    }
    return tenths / 10.0;
}

} // namespace cw::burst
