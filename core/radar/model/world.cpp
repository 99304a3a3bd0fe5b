#include "core/radar/model/world.hpp"

#include "core/radar/fields.hpp"
#include "core/signal/fft.hpp"
#include "core/signal/link_budget.hpp"

namespace cw::radar {
namespace {

/// A matched filter's SNR is the energy of the echo over the density of the noise.
double readUnitSnr(const Scenario& scenario, const Transceiver& radar, const Antenna& antenna) {
    const RadarFields& f = fields().radar;
    return static_cast<double>(radar.sensor.pulses) * radar.energy.joules *
           pathGain(scenario, f, antenna.gain, radar.sensor.wavelength(), 1) /
           noiseDensity(scenario, f);
}

std::vector<Target> readTargets(const Scenario& scenario, double unitSnr, std::uint64_t seed) {
    const TargetFields& f = fields().target;
    std::vector<Target> targets;
    for (std::size_t i = 0; i < scenario.items(targetSection); ++i) {
        const bool physical = scenario.isAuto(f.snr, i);
        targets.push_back({{scenario.quantity(f.range, i), scenario.quantity(f.velocity, i),
                            scenario.quantity(f.acceleration, i)},
                           scenario.quantity(f.azimuth, i) * degree,
                           physical ? unitSnr * scenario.quantity(f.rcs, i)
                                    : fromDecibels(scenario.quantity(f.snr, i)),
                           physical,
                           static_cast<int>(scenario.integer(f.swerling, i)),
                           Random(seed, "fluctuation", static_cast<std::uint32_t>(i))});
    }
    return targets;
}

/// Its noise travels one way, and so meets half of the losses in decibels.
double readJammer(const Scenario& scenario, const Transceiver& radar, const Antenna& antenna) {
    const JammerFields& f = fields().jammer;
    if (!scenario.flag(f.active)) {
        return 0;
    }
    if (!scenario.isAuto(f.jnr)) {
        return fromDecibels(scenario.quantity(f.jnr));
    }
    const double band = std::max(scenario.quantity(f.bandwidth), radar.waveform.bandwidth);
    const double spreading =
        std::pow(radar.sensor.wavelength() / (4 * pi * scenario.quantity(f.range)), 2);
    const double density = scenario.quantity(f.power) / band * antenna.gain * spreading /
                           fromDecibels(scenario.quantity(fields().radar.losses) / 2);
    return std::min(density / noiseDensity(scenario, fields().radar), strongestSnr);
}

} // namespace

Complex Target::fluctuation(std::size_t frame, std::size_t burst) const {
    if (swerling == 0) {
        return 1;
    }
    const std::uint64_t draw = 2 * (frame * mostBursts + (swerling % 2 == 0 ? burst : 0));
    const Complex first = random.complexNormal(draw);
    if (swerling <= 2) {
        return first;
    }
    // The mean of two exponential powers is chi-squared with four degrees of freedom.
    const double power = (powerOf(first) + powerOf(random.complexNormal(draw + 1))) / 2;
    return std::polar(static_cast<float>(std::sqrt(power)), std::arg(first));
}

double Target::snrAt(double range) const {
    if (range <= 0) {
        return 0;
    }
    const double square = range * range;
    return fadesWithRange ? std::min(strength / square / square, strongestSnr) : strength;
}

World::World(const Scenario& scenario)
    : seed(static_cast<std::uint64_t>(scenario.integer(fields().seed))), radar(scenario),
      antenna(scenario, radar.sensor.wavelength()), unitSnr(readUnitSnr(scenario, radar, antenna)),
      targets(readTargets(scenario, unitSnr, seed)),
      layers(readClutter(scenario, radar, antenna, unitSnr)),
      jammerToNoise(readJammer(scenario, radar, antenna)),
      jammerAzimuth(scenario.quantity(fields().jammer.azimuth) * degree) {
    radar.sensor.channels = antenna.azimuths.size();
    radar.sensor.beamAzimuths = antenna.azimuths;
}

Exposure World::exposure(const Target& target, std::size_t frame, std::size_t burst,
                         std::size_t beam) const {
    const BurstTiming timing = radar.timing(burst);
    const double range = target.course.rangeAt(radar.sensor.middleOf(frame, burst));
    const double folded = range - timing.foldsOf(range) * timing.interval * speedOfLight / 2;
    // The filter takes in all of the noise, so eclipsing costs the square of the share.
    const double amplitude =
        std::pow(antenna.pattern(beam, target.azimuth), 2) * radar.heardShare(burst, folded);
    const double mean = target.snrAt(range) * amplitude * amplitude;
    return {folded, mean, mean * powerOf(target.fluctuation(frame, burst))};
}

double World::jammerAmplitude(std::size_t beam) const {
    return std::sqrt(jammerToNoise) * antenna.pattern(beam, jammerAzimuth);
}

std::size_t World::clutterSnapshots() const {
    std::size_t most = 0;
    for (std::size_t burst = 0; burst < radar.sensor.bursts(); ++burst) {
        std::size_t snapshots = 0;
        for (const Layer& layer : layers) {
            snapshots += layer.fading(radar.timing(burst)).snapshots();
        }
        most = std::max(most, snapshots);
    }
    return most;
}

std::size_t World::speckleLength() const {
    return radar.shape ? fastFftSize(radar.sensor.samples + radar.shape->span())
                       : radar.sensor.samples;
}

} // namespace cw::radar
