// A study's derived figures, warnings and cost.

#include "core/geometry/beam.hpp"
#include "core/radar/echo/speckle.hpp"
#include "core/radar/model/world.hpp"
#include "core/run/blocks.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

namespace cw::radar {
namespace {

/// About what a steady target needs, to be seen nine times in ten at one false alarm in a million.
constexpr double usualSnrDecibels = 13;

double longestBurst(const Sensor& sensor) {
    return static_cast<double>(sensor.pulses) / std::ranges::min(sensor.prfs);
}

double rangeResolution(const Transceiver& radar) {
    return radar.shape ? speedOfLight / (2 * radar.waveform.usableBandwidth()) : radar.rangeStep();
}

std::vector<Figure> coverageFigures(const World& world) {
    const Transceiver& radar = world.radar;
    const Sensor& sensor = radar.sensor;
    const auto [lowest, highest] = std::ranges::minmax(sensor.prfs);
    const double duration = radar.waveform.duration();
    std::vector<Figure> figures{
        {"range_resolution", "Range resolution", rangeResolution(radar), "m"},
        {"velocity_resolution", "Velocity resolution",
         sensor.wavelength() / (2 * longestBurst(sensor)), "m/s"},
        {"unambiguous_range", "Unambiguous range",
         radar.shape ? speedOfLight / (2 * lowest) : radar.lastRange, "m"},
        {"unambiguous_speed", "Unambiguous speed", sensor.wavelength() * highest / 4, "m/s"},
        {"blind_speed", "First blind speed", sensor.wavelength() * lowest / 2, "m/s"}};
    if (radar.shape) {
        figures.push_back({"blind_range", "Blind range", speedOfLight * duration / 2, "m"});
    } else {
        figures.push_back({"slope", "Sweep rate", sensor.slope, "Hz/s"});
    }
    figures.insert(
        figures.end(),
        {{"reference_range", "Range of 1 m² at 13 dB",
          std::pow(world.unitSnr / fromDecibels(usualSnrDecibels), 0.25), "m"},
         {"duty_cycle", "Duty cycle", 100 * duration * highest, "%"},
         {"antenna_gain", "Antenna gain", toDecibels(world.antenna.gain), "dB"},
         {"beamwidth", "Beamwidth", beamwidthOf(world.antenna.length) / degree, "deg"},
         {"burst_length", "Burst length", longestBurst(sensor), "s"},
         {"duration", "Duration", sensor.framePeriod * static_cast<double>(sensor.frames), "s"},
         {"samples", "Samples a pulse", static_cast<double>(sensor.samples), ""}});
    return figures;
}

/// In the best burst and beam of a frame.
double bestSnr(const World& world, const Target& target, std::size_t frame) {
    const std::vector<double>& azimuths = world.antenna.azimuths;
    const auto beam = static_cast<std::size_t>(
        std::ranges::min_element(azimuths, {},
                                 [&](double axis) { return std::abs(axis - target.azimuth); }) -
        azimuths.begin());
    double best = 0;
    for (std::size_t burst = 0; burst < world.radar.sensor.bursts(); ++burst) {
        best = std::max(best, world.exposure(target, frame, burst, beam).meanSnr);
    }
    return best;
}

double endOfRun(const Sensor& sensor) {
    return sensor.middleOf(sensor.frames - 1, sensor.bursts() - 1);
}

std::vector<Figure> sceneFigures(const World& world) {
    const Sensor& sensor = world.radar.sensor;
    std::vector<Figure> figures;
    double fastest = 0;
    std::vector<double> snrs;
    for (const Target& target : world.targets) {
        fastest = std::max({fastest, std::abs(target.course.velocity),
                            std::abs(target.course.velocityAt(endOfRun(sensor)))});
        if (const double snr = bestSnr(world, target, 0); snr > 0) {
            snrs.push_back(toDecibels(snr));
        }
    }
    if (snrs.size() == 1) {
        figures.push_back({"ideal_snr", "Ideal SNR", snrs.front(), "dB"});
    } else if (!snrs.empty()) {
        figures.push_back({"ideal_snr", "Highest ideal SNR", std::ranges::max(snrs), "dB"});
        figures.push_back({"lowest_ideal_snr", "Lowest ideal SNR", std::ranges::min(snrs), "dB"});
    }
    if (fastest > 0) {
        figures.push_back({"migration", "Range migration in a burst",
                           fastest * longestBurst(sensor) / rangeResolution(world.radar), "cells"});
    }
    for (const Layer& layer : world.layers) {
        const double inCell = std::ranges::max(layer.cellPowers(world.radar, 0)) *
                              rangeResolution(world.radar) / world.radar.rangeStep();
        if (inCell > 0) {
            const double perPulse =
                inCell * world.radar.processingGain() / static_cast<double>(sensor.pulses);
            figures.push_back(
                {layer.name + "_cnr", "Peak CNR of the " + layer.name, toDecibels(perPulse), "dB"});
        }
    }
    double jamming = 0;
    for (std::size_t beam = 0; beam < sensor.channels; ++beam) {
        jamming = std::max(jamming, std::pow(world.jammerAmplitude(beam), 2));
    }
    if (jamming > 0) {
        figures.push_back({"jnr", "JNR in the worst beam", toDecibels(jamming), "dB"});
    }
    return figures;
}

double nearestApproach(const Course& course, double end) {
    const double turn =
        course.acceleration > 0 ? std::clamp(-course.velocity / course.acceleration, 0.0, end) : 0;
    return std::min(course.rangeAt(turn), course.rangeAt(end));
}

/// Looks at frames spread over the run.
bool isEverHeard(const World& world, Target target) {
    constexpr std::size_t looks = 32;
    const std::size_t frames = world.radar.sensor.frames;
    target.strength = 1;
    for (std::size_t frame = 0; frame < frames; frame += divideUp(frames, looks)) {
        if (bestSnr(world, target, frame) > 0) {
            return true;
        }
    }
    return bestSnr(world, target, frames - 1) > 0;
}

std::vector<std::string> warningsOf(const World& world) {
    const Transceiver& radar = world.radar;
    const double end = endOfRun(radar.sensor);
    std::vector<std::string> warnings;
    if (!radar.energy.misfit.empty()) {
        warnings.push_back(fmt::format("The pulse {}.", radar.energy.misfit));
    }
    const auto warn = [&](const auto& holds, const std::string& problem) {
        const auto first = std::ranges::find_if(world.targets, holds);
        if (first != world.targets.end()) {
            const auto others = std::count_if(first + 1, world.targets.end(), holds);
            warnings.push_back(fmt::format("Target {}{} {}.", first - world.targets.begin() + 1,
                                           others > 0 ? fmt::format(", like {} more,", others) : "",
                                           problem));
        }
    };
    warn([&](const Target& target) { return nearestApproach(target.course, end) <= 0; },
         "reaches the radar, and has no echo from then on; move it away or lower radar.frames");
    warn([&](const Target& target) { return !isEverHeard(world, target); },
         fmt::format("stays outside the maps, which reach from {} to {}; move it, or change "
                     "radar.far_range{}",
                     formatFigure(radar.sensor.firstRange, "m"), formatFigure(radar.lastRange, "m"),
                     radar.shape ? ", radar.near_range or radar.prf" : ""));
    const BurstTiming timing = radar.timing(0);
    warn(
        [&](const Target& target) {
            const double farthest = std::max(target.course.range, target.course.rangeAt(end));
            return radar.sensor.bursts() == 1 && timing.foldsOf(farthest) > 0;
        },
        fmt::format("gets beyond the unambiguous range of {}, and then appears too near; lower "
                    "radar.prf, or give it several rates",
                    formatFigure(speedOfLight * timing.interval / 2, "m")));
    const double edge = world.antenna.azimuths.back() + beamwidthOf(world.antenna.length);
    warn([&](const Target& target) { return std::abs(target.azimuth) > edge; },
         fmt::format("lies outside the beams, which end at ±{}; turn it, or raise antenna.beams",
                     formatFigure(edge / degree, "deg")));
    return warnings;
}

Cost costOf(const World& world) {
    // Seconds on one nominal core.
    constexpr double noiseSeconds = 1.2e-9;
    constexpr double layerSeconds = 1.2e-9;
    constexpr double echoSeconds = 0.5e-9;
    constexpr double traceSeconds = 20e-9;
    constexpr double patchSeconds = 1.5e-9;
    constexpr double cellSeconds = 25e-9;
    const Sensor& sensor = world.radar.sensor;
    const auto snapshots = static_cast<double>(world.clutterSnapshots());
    const auto layers = static_cast<double>(world.layers.size());
    const auto targets = static_cast<double>(world.targets.size());
    const std::size_t cells = world.speckleLength();
    const double perPulse =
        static_cast<double>(sensor.samples) *
            (noiseSeconds * (world.jammerToNoise > 0 ? 2 : 1) + layers * layerSeconds) +
        targets * (traceSeconds + world.radar.timing(0).span * echoSeconds);
    const double perSnapshot =
        static_cast<double>(cells) *
        (cellSeconds + static_cast<double>(Speckle::patchesPerCell(cells)) * patchSeconds);
    const auto bursts = static_cast<double>(sensor.frames * sensor.bursts());
    const double kernels =
        bursts * static_cast<double>(sensor.channels) *
        (static_cast<double>(sensor.pulses) * perPulse + snapshots * perSnapshot);
    const double host = 2e-3 + bursts * targets * 50e-9;
    return splitCost(host, kernels);
}

} // namespace

Report reportOn(const World& world) {
    std::vector<Figure> figures = coverageFigures(world);
    std::ranges::move(sceneFigures(world), std::back_inserter(figures));
    return {std::move(figures), warningsOf(world), {}, costOf(world)};
}

} // namespace cw::radar
