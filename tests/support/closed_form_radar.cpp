#include "tests/support/closed_form_radar.hpp"

#include "core/base/random.hpp"
#include "core/radar/fields.hpp"

namespace cw::test {
namespace {

using Value = std::complex<double>;

Value turned(double turns) {
    return std::polar(1.0, twoPi * turns);
}

/// Of an echo in one channel, for noise of power 1.
double amplitudeOf(const radar::Sensor& sensor, const PointEcho& echo, std::size_t channel) {
    double energy = sensor.slope > 0 ? static_cast<double>(sensor.samples) : 0;
    for (const Complex value : sensor.pulse) {
        energy += powerOf(value);
    }
    double pattern = 1;
    if (sensor.beamAzimuths.size() > 1) {
        const double spacing = sensor.beamAzimuths[1] - sensor.beamAzimuths[0];
        pattern =
            std::pow(sinc(0.638 * (echo.azimuth - sensor.beamAzimuths[channel]) / spacing), 2);
    }
    return pattern *
           std::sqrt(fromDecibels(echo.snr) / (energy * static_cast<double>(sensor.pulses)));
}

void addEcho(const ClosedFormRadar& radar, double prf, double range, double velocity,
             double amplitude, std::span<Value> samples) {
    const radar::Sensor& sensor = radar.sensor;
    const double turns = 2 * range / sensor.wavelength();
    const double doppler =
        radar.dopplerWithinPulse ? 2 * velocity / (sensor.wavelength() * sensor.sampleRate) : 0;
    if (sensor.slope > 0) {
        const double beat = 2 * sensor.slope * range / (speedOfLight * sensor.sampleRate) + doppler;
        const double middle = 0.5 * static_cast<double>(sensor.samples - 1);
        for (std::size_t t = 0; t < samples.size(); ++t) {
            const Value value =
                amplitude * turned(turns + beat * (static_cast<double>(t) - middle));
            samples[t] += sensor.realSamples ? Value(2 * value.real()) : value;
        }
        return;
    }
    const double delay = std::fmod(2 * range / speedOfLight, 1 / prf) * sensor.sampleRate;
    const auto first = static_cast<std::size_t>(delay);
    for (std::size_t t = first; t < std::min(first + sensor.pulse.size() + 1, samples.size());
         ++t) {
        const auto time = static_cast<double>(t);
        samples[t] +=
            amplitude * radar.shape(time - delay) * turned(-turns - doppler * (time - delay));
    }
}

} // namespace

ClosedFormRadar ClosedFormRadar::pulsed(int taps, std::function<Value(double)> shape) {
    ClosedFormRadar radar{{.carrier = 10e9,
                           .sampleRate = speedOfLight / 30,
                           .prfs = {2000},
                           .pulses = 32,
                           .samples = 3 * static_cast<std::size_t>(taps) + 200},
                          [taps, shape = std::move(shape)](double t) {
                              return t > -1e-9 && t < taps - 1e-9 ? shape(std::max(t, 0.0))
                                                                  : Value();
                          }};
    for (int t = 0; t < taps; ++t) {
        radar.sensor.pulse.emplace_back(radar.shape(t));
    }
    return radar;
}

ClosedFormRadar ClosedFormRadar::chirp(int taps, double band, double centre) {
    return pulsed(taps, [=](double t) {
        return turned(0.5 * band / taps * std::pow(t - 0.5 * taps, 2) + centre * t);
    });
}

ClosedFormRadar ClosedFormRadar::code(CodeFamily family, std::size_t chips, double samplesPerChip) {
    return pulsed(static_cast<int>(static_cast<double>(chips) * samplesPerChip),
                  [phases = codePhases(family, chips, 0), samplesPerChip](double t) {
                      return turned(phases[static_cast<std::size_t>(t / samplesPerChip)]);
                  });
}

ClosedFormRadar ClosedFormRadar::dechirped(bool realSamples) {
    return {{.carrier = 77e9,
             .sampleRate = 5e6,
             .prfs = {10e3},
             .pulses = 64,
             .samples = 128,
             .slope = 20e12,
             .realSamples = realSamples}};
}

radar::Design ClosedFormRadar::design() const {
    Scenario scenario(radar::fields().schema);
    for (const std::string& setting : settings) {
        applyAssignment(scenario, setting);
    }
    return designProcessing(scenario, sensor);
}

std::vector<Complex> ClosedFormRadar::samples(std::size_t burst,
                                              std::span<const PointEcho> echoes) const {
    const double middle =
        0.5 * sensor.timeOf(0, sensor.bursts() - 1, static_cast<double>(sensor.pulses - 1));
    std::vector<Value> sums(sensor.channels * sensor.pulses * sensor.samples);
    for (std::size_t row = 0; row < sensor.channels * sensor.pulses; ++row) {
        const double t = sensor.timeOf(0, burst, static_cast<double>(row % sensor.pulses)) - middle;
        for (const PointEcho& echo : echoes) {
            addEcho(*this, sensor.prfs[burst],
                    echo.range + echo.velocity * t + 0.5 * echo.acceleration * t * t,
                    echo.velocity + echo.acceleration * t,
                    amplitudeOf(sensor, echo, row / sensor.pulses),
                    std::span(sums).subspan(row * sensor.samples, sensor.samples));
        }
    }
    const Random random(seed, "noise", burst);
    std::vector<Complex> values(sums.begin(), sums.end());
    for (std::size_t i = 0; seed != 0 && i < values.size(); ++i) {
        const Complex noise = random.complexNormal(i);
        values[i] +=
            sensor.realSamples ? Complex(std::numbers::sqrt2_v<float> * noise.real()) : noise;
    }
    return values;
}

std::vector<radar::Detection> ClosedFormRadar::detect(const radar::Design& design, Backend& backend,
                                                      const std::vector<PointEcho>& echoes) const {
    std::vector<radar::Sighting> sightings;
    for (std::size_t burst = 0; burst < sensor.bursts(); ++burst) {
        const ProcessedBurst processed(design.bursts[burst].plan, backend, samples(burst, echoes));
        std::ranges::copy(findSightings(design, {.burst = burst, .channels = sensor.channels},
                                        processed.chain, processed.crossings),
                          std::back_inserter(sightings));
    }
    return resolveFrame(design, sightings);
}

ProcessedBurst::ProcessedBurst(const radar::ChainPlan& plan, Backend& backend,
                               std::span<const Complex> samples)
    : chain(plan, backend, static_cast<int>(samples.size() / plan.samplesPerStream()), true) {
    const Buffer<Complex> onDevice = backend.allocate<Complex>(samples.size());
    backend.copy(onDevice.data(), samples.data(), samples.size());
    crossings =
        chain.process(onDevice.data(), static_cast<int>(samples.size() / plan.samplesPerStream()));
}

} // namespace cw::test
