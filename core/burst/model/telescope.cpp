#include "core/burst/model/telescope.hpp"

#include "core/base/numbers.hpp"
#include "core/burst/fields.hpp"
#include "core/burst/model/profile.hpp"
#include "core/burst/model/pulse_train.hpp"
#include "core/burst/model/sky_settings.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

#include <array>

namespace cw::burst {
namespace {

constexpr double mostSamples = 0x1p40;

struct Preset {
    const char* name;
    double bottom;
    double top;
    int channels;
    double sampleTime;
    Bandpass bandpass;
};

/// In the order of the field's choices.
constexpr std::array<Preset, 3> presets{{
    {"L band", 1200e6, 1600e6, 1024, 256e-6, Bandpass::lBand},
    {"NenuFAR", 40e6, 85e6, 768, 5.24288e-3, Bandpass::nenufar},
    {"CHIME", 400e6, 800e6, 16384, 0.98304e-3, Bandpass::chime},
}};

double valueOr(const Scenario& s, const Field& field, double otherwise, std::size_t item = 0) {
    return s.isAuto(field, item) ? otherwise : s.quantity(field, item);
}

Band bandOf(const Scenario& s, const Preset& preset) {
    const TelescopeFields& f = fields().telescope;
    const double bottom = valueOr(s, f.bottom, preset.bottom);
    const double top = valueOr(s, f.top, preset.top);
    if (top <= bottom) {
        s.reject(s.isAuto(f.top) ? f.bottom : f.top,
                 fmt::format("leaves no band from {} up to {}; put the top above the bottom",
                             formatFigure(bottom, "Hz"), formatFigure(top, "Hz")));
    }
    Band band =
        evenBand(bottom, top,
                 s.isAuto(f.channels) ? preset.channels : static_cast<int>(s.integer(f.channels)),
                 valueOr(s, f.sampleTime, preset.sampleTime));
    band.coherentDm = s.quantity(f.coherentDm);
    return band;
}

std::int64_t samplesOf(const Scenario& s, const Sky& sky, const Band& band) {
    const Field& duration = fields().telescope.duration;
    const double samples = s.isAuto(duration) ? std::max(16384.0, samplesToHold(sky, band))
                                              : std::round(s.quantity(duration) / band.sampleTime);
    if (samples < 1 || samples > mostSamples) {
        s.reject(duration, fmt::format("makes {:.3g} samples; give from {} to {}", samples,
                                       formatFigure(band.sampleTime, "s"),
                                       formatFigure(mostSamples * band.sampleTime, "s")));
    }
    return static_cast<std::int64_t>(samples);
}

Interference interferenceOf(const Scenario& s, std::size_t item, const Band& band) {
    const InterferenceFields& f = fields().interference;
    const auto value = [&](const Field& field) { return valueOr(s, field, 0, item); };
    const Interference source{.type = chosen<Interference::Type>(s, f.type, item),
                              .strength = value(f.strength),
                              .frequency = value(f.frequency),
                              .bandwidth = value(f.bandwidth),
                              .drift = value(f.drift),
                              .fluctuation = value(f.fluctuation),
                              .duty = value(f.duty),
                              .period = value(f.period),
                              .time = value(f.time),
                              .width = value(f.width)};
    const double shortest = std::max(source.width, band.sampleTime) / 10;
    if (source.period < shortest && (source.type == Interference::Type::random ||
                                     source.type == Interference::Type::periodic)) {
        s.reject(f.period,
                 fmt::format("lets more than 10 impulses overlap; give at least {}",
                             formatFigure(1.001 * shortest, "s")),
                 item);
    }
    return source;
}

} // namespace

double samplesToHold(const Sky& sky, const Band& band) {
    const auto endOf = [&](const Pulse& pulse, double time) {
        return time / band.sampleTime + band.sweep(pulse.dm) + SweptPulse(pulse, band).end();
    };
    double end = 0;
    for (const Pulse& burst : sky.bursts) {
        end = std::max(end, endOf(burst, burst.time));
    }
    for (const Pulsar& pulsar : sky.pulsars) {
        end = std::max(end, endOf(pulsar.pulse, 20 * pulsar.period));
    }
    return 2048 * std::max(std::ceil(1.1 * end / 2048), 1.0);
}

bool maySaturate(const Simulation& simulation) {
    // It leaves room for the noise on top of the pulse.
    const double room = (255 / (1 + simulation.drift) - simulatedLevel) / simulatedNoise - 2;
    const Sky& sky = simulation.sky;
    for (std::size_t item = 0; item < sky.pulsars.size(); ++item) {
        const SweptPulse swept(sky.pulsars[item].pulse, simulation.band);
        const double overlapping =
            swept.typicalExtent() * simulation.band.sampleTime / sky.pulsars[item].period;
        if (swept.peak() * (PulseTrain(sky, item).highStrength() + overlapping) > room) {
            return true;
        }
    }
    return std::ranges::any_of(sky.bursts, [&](const Pulse& burst) {
        return SweptPulse(burst, simulation.band).peak() > room;
    });
}

Simulation simulationOf(const Scenario& scenario) {
    const TelescopeFields& f = fields().telescope;
    const Preset& preset = presets.at(chosen<std::size_t>(scenario, f.preset));
    Simulation simulation{.band = bandOf(scenario, preset), .sky = skyOf(scenario)};
    simulation.samples = samplesOf(scenario, simulation.sky, simulation.band);
    for (std::size_t item = 0; item < scenario.items(interferenceSection); ++item) {
        simulation.interference.push_back(interferenceOf(scenario, item, simulation.band));
    }
    simulation.bandpass = scenario.flag(f.bandpass) ? preset.bandpass : Bandpass::flat;
    simulation.drift = scenario.quantity(f.drift);
    simulation.driftTime = scenario.quantity(f.driftTime);
    simulation.seed = simulation.sky.seed;
    simulation.observation.target = "Simulation";
    simulation.observation.telescope = preset.name;
    const std::string& type = scenario.word(f.sampleType);
    if (type == "float32" || (type == "auto" && maySaturate(simulation))) {
        simulation.type = SampleType::float32;
    }
    return simulation;
}

} // namespace cw::burst
