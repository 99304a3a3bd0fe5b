#include "core/transponder/run/setup.hpp"

#include "core/io/file_cache.hpp"
#include "core/io/last_made.hpp"
#include "core/run/blocks.hpp"
#include "core/scenario/given.hpp"
#include "core/transponder/fields.hpp"
#include "core/transponder/files/bandwidth.hpp"
#include "core/transponder/files/soundings.hpp"
#include "core/transponder/messages/plan.hpp"

namespace cw::transponder {
namespace {

/// A scenario is checked at every keystroke.
std::optional<double> rememberedRate(const Recording& recording) {
    constexpr std::size_t stretches = 32;
    static LastMade<std::tuple<FileStamp, std::string, int>, std::optional<double>> last;
    return *last.get(
        {FileStamp(recording.path), inWords(recording.info.format), recording.info.channels},
        [&] { return std::make_shared<std::optional<double>>(soundRate(recording, stretches)); });
}

double rememberedBandwidth(const SampleFile& file, const SignalInfo& info) {
    static LastMade<std::tuple<FileStamp, std::string, int, double, double>, double> last;
    return *last.get(
        {FileStamp(file.path()), inWords(info.format), info.channels, info.rate, info.offset},
        [&] { return std::make_shared<double>(soundBandwidth(file, info)); });
}

ReceiverSettings settingsOf(const Scenario& scenario) {
    const auto& f = fields().receiver;
    if (!scenario.flag(f.modeS) && !scenario.flag(f.modeAc)) {
        scenario.reject(f.modeAc, "with Mode S off too there is nothing to decode; turn one on");
    }
    return {.modeS = scenario.flag(f.modeS),
            .modeAc = scenario.flag(f.modeAc),
            .repair = static_cast<int>(scenario.integer(f.repair)),
            .modeAcSnr = given(scenario, f.modeAcSnr).value_or(0)};
}

} // namespace

std::optional<LatLon> receiverOf(const Scenario& scenario) {
    const auto& f = fields().receiver;
    const std::optional<double> latitude = given(scenario, f.latitude);
    const std::optional<double> longitude = given(scenario, f.longitude);
    if (scenario.paths(fields().inputFiles).empty() || (latitude && longitude)) {
        return LatLon{latitude.value_or(52), std::remainder(longitude.value_or(5), 360)};
    }
    if (latitude || longitude) {
        scenario.reject(latitude ? f.longitude : f.latitude,
                        "is missing; give both the latitude and the longitude, or neither");
    }
    return std::nullopt;
}

Setup::Setup(const Scenario& scenario)
    : settings(settingsOf(scenario)), receiver(receiverOf(scenario)),
      interrogator(interrogatorOf(scenario, fields().interrogator)),
      planRange(given(scenario, fields().planRange)) {
    if (receiver && scenario.paths(fields().inputFiles).empty()) {
        Simulation& model = simulation.emplace();
        model.seed = static_cast<std::uint64_t>(scenario.integer(fields().seed));
        model.latitude = receiver->latitude;
        model.longitude = receiver->longitude;
        model.interrogator = interrogator;
        readModel(scenario, fields().model, model);
        signal = model.signal;
        return;
    }
    const Recording& input = recording.emplace(scenario);
    signal = input.info;
    if (signal.rate == 0 && input.file) {
        settleRate(rememberedRate(input));
    }
    if (input.file) {
        settings.bandwidth = rememberedBandwidth(*input.file, signal);
    }
}

void Setup::settleRate(std::optional<double> found) {
    signal.rate = found.value_or(2e6);
    isRateAssumed = !found;
}

double Setup::duration() const {
    return signal.samples ? static_cast<double>(*signal.samples) / signal.rate : NAN;
}

Report Setup::report() const {
    Report report;
    std::vector<Figure>& figures = report.figures;
    if (signal.rate > 0) {
        figures.push_back({"sample_rate", "Sample rate", signal.rate, "Hz"});
    }
    if (settings.bandwidth > 0) {
        figures.push_back({"bandwidth", "Band that the signal fills", settings.bandwidth, "Hz"});
    }
    if (signal.channels > 1) {
        figures.push_back({"channels", "Channels", static_cast<double>(signal.channels), ""});
    }
    if (signal.offset != 0) {
        figures.push_back({"offset", "1090 MHz from the centre", signal.offset, "Hz"});
    }
    if (signal.samples) {
        figures.push_back({"duration", "Duration", duration(), "s"});
        const double values = static_cast<double>(*signal.samples) * signal.channels;
        report.cost = splitCost(values * (simulation ? 9e-9 : 1e-9), values * 4e-9);
    }
    if (simulation) {
        figures.push_back({"simulated_aircraft", "Aircraft put in",
                           static_cast<double>(simulation->aircraft.size()), ""});
    }
    if (recording) {
        report.warnings = recording->warnings;
    }
    if (recording && isRateAssumed) {
        report.warnings.push_back(
            recording->name + " states no sample rate, and no Mode S message showed it, so it is "
                              "read at 2 MHz. Give the true one with --rate.");
    }
    return report;
}

std::vector<Aircraft> trueAircraft(const Simulation& simulation, double time) {
    std::vector<Aircraft> all;
    for (int index = 0; const SimulatedAircraft& model : simulation.aircraft) {
        const Whereabouts now = whereaboutsOf(simulation, index, time);
        const bool hasAddress = model.equipment != Equipment::modeAc;
        Aircraft aircraft{.key = all.size() + 1,
                          .icao = hasAddress ? std::optional(model.icao) : std::nullopt,
                          .callsign = hasAddress ? model.callsign : "",
                          .squawk = model.squawk,
                          .altitude = now.altitude,
                          .speed = model.speed,
                          .track = std::fmod(model.heading / degree + 360, 360),
                          .climb = model.climb,
                          .latitude = now.latitude,
                          .longitude = now.longitude,
                          .range = now.range,
                          .azimuth = now.azimuth / degree,
                          .lastHeard = time};
        for (const double then : {0.0, time}) {
            const Whereabouts place = whereaboutsOf(simulation, index, then);
            aircraft.trail.push_back(fixOf({place.latitude, place.longitude},
                                           {simulation.latitude, simulation.longitude}, then));
        }
        all.push_back(std::move(aircraft));
        ++index;
    }
    return all;
}

} // namespace cw::transponder
