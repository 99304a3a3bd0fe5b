#include "core/radar/model/transceiver.hpp"

#include "core/radar/fields.hpp"
#include "core/radar/pulse_rates.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

namespace cw::radar {
namespace {

constexpr double mostTaps = 1 << 17;
constexpr double mostSamples = 1 << 20;
constexpr double mostInBurst = 1 << 28;
constexpr double fewestInSweep = 8;
/// In samples. It keeps rounding from moving an edge that lies on a sample.
constexpr double slack = 1e-6;
constexpr double rangePerDelay = speedOfLight / 2;

double readBeatRate(const Scenario& scenario, double slope) {
    const RadarFields& f = fields().radar;
    if (scenario.isAuto(f.sampleRate)) {
        return scenario.isAuto(f.farRange) ? std::min(512 / scenario.quantity(f.pulseLength),
                                                      scenario.quantity(f.bandwidth) / 4)
                                           : slope * scenario.quantity(f.farRange) / rangePerDelay;
    }
    if (!scenario.isAuto(f.farRange)) {
        scenario.reject(f.farRange, "follows from radar.sample_rate in an FMCW radar; make one of "
                                    "the two auto");
    }
    return scenario.quantity(f.sampleRate);
}

} // namespace

Transceiver::Transceiver(const Scenario& scenario) {
    const RadarFields& f = fields().radar;
    sensor.carrier = scenario.quantity(f.carrier);
    sensor.prfs = readPulseRates(scenario, f.prf);
    sensor.pulses = countOf(scenario, f.pulses);
    waveform = {Sweep::up, sensor.carrier, scenario.quantity(f.bandwidth),
                scenario.quantity(f.pulseLength)};
    if (scenario.word(f.mode) == "fmcw") {
        readSweep(scenario);
    } else {
        readPulse(scenario);
        readWindow(scenario);
    }
    readFrames(scenario);
}

void Transceiver::readPulse(const Scenario& scenario) {
    const RadarFields& f = fields().radar;
    const PulseReader reader(scenario, f, f);
    sensor.sampleRate = readSampleRate(scenario, f);
    waveform.modulation = reader.modulation();
    reader.checkInterval(waveform, 1 / std::ranges::max(sensor.prfs));
    energy = reader.energy(waveform, mostTaps);
    duration_ = waveform.duration();
    if (duration_ * waveform.bandwidth < 1 - slack) {
        scenario.reject(f.bandwidth,
                        fmt::format("is too narrow for a pulse of {}; write at least {}, or "
                                    "lengthen the pulse",
                                    formatFigure(duration_, "s"),
                                    formatFigure(1 / duration_, "Hz")));
    }
    middle_ = duration_ / 2;
    const PulseShape& pulse = shape.emplace(waveform, sensor.sampleRate);
    std::copy_n(pulse.sampled(0).begin() + PulseShape::margin, pulse.taps(),
                std::back_inserter(sensor.pulse));
    for (const Complex value : sensor.pulse) {
        energyBefore_.push_back(energyBefore_.back() + powerOf(value));
    }
}

void Transceiver::readWindow(const Scenario& scenario) {
    const RadarFields& f = fields().radar;
    const double unambiguous = rangePerDelay / std::ranges::min(sensor.prfs);
    // With a high duty cycle, nearly every echo is eclipsed in part.
    const double blind = rangePerDelay * duration_;
    const double skipped = 3 * blind < unambiguous ? blind : 0;
    const double far =
        scenario.isAuto(f.farRange) ? unambiguous - skipped : scenario.quantity(f.farRange);
    const double usualNear = far > skipped ? skipped : 0;
    const double near = scenario.isAuto(f.nearRange) ? usualNear : scenario.quantity(f.nearRange);
    if (far > 1.001 * unambiguous) {
        scenario.reject(f.farRange,
                        fmt::format("lies beyond the unambiguous range of {}, past which echoes "
                                    "fold back; lower it or radar.prf",
                                    formatFigure(unambiguous, "m")));
    }
    if (near >= far) {
        scenario.reject(f.nearRange, fmt::format("must be less than the farthest range of {}",
                                                 formatFigure(far, "m")));
    }
    const double steps = std::floor((std::min(far, unambiguous) - near) / rangeStep() + slack);
    const double samples = std::max(steps, 0.0) + static_cast<double>(sensor.pulse.size());
    if (samples > mostSamples) {
        scenario.reject(f.farRange,
                        fmt::format("takes {} samples a pulse, and the most is {}; bring the "
                                    "nearest and farthest ranges closer, or lower the bandwidth",
                                    samples, mostSamples));
    }
    sensor.samples = static_cast<std::size_t>(samples);
    sensor.firstRange = near;
    lastRange = near + steps * rangeStep();
    firstDelay_ = near / rangePerDelay;
}

// Sampling starts once the farthest echo of the sweep has arrived.
void Transceiver::readSweep(const Scenario& scenario) {
    const RadarFields& f = fields().radar;
    PulseReader(scenario, f, f).checkInterval(waveform, 1 / std::ranges::max(sensor.prfs));
    if (waveform.bandwidth >= 2 * sensor.carrier) {
        scenario.reject(f.bandwidth, "reaches below 0 Hz; lower it or raise the carrier");
    }
    duration_ = waveform.duration();
    sensor.slope = waveform.bandwidth / duration_;
    sensor.sampleRate = readBeatRate(scenario, sensor.slope);
    firstDelay_ = sensor.sampleRate / sensor.slope;
    lastRange = rangePerDelay * firstDelay_;
    const Field& cause = scenario.isAuto(f.sampleRate) ? f.farRange : f.sampleRate;
    if (firstDelay_ > duration_ / 2) {
        scenario.reject(cause, fmt::format("reaches {}, whose echo misses over half of the sweep; "
                                           "lower it or raise radar.pulse_length",
                                           formatFigure(lastRange, "m")));
    }
    const double samples = std::floor((duration_ - firstDelay_) * sensor.sampleRate + slack);
    if (samples < fewestInSweep || samples > mostSamples) {
        scenario.reject(cause, fmt::format("gives {} samples a sweep; change it, the bandwidth or "
                                           "the pulse length to give from {} to {}",
                                           samples, fewestInSweep, mostSamples));
    }
    sensor.samples = static_cast<std::size_t>(samples);
    middle_ = firstDelay_ + 0.5 * (samples - 1) / sensor.sampleRate;
    sensor.carrier += sensor.slope * (middle_ - duration_ / 2);
    energy.joules = scenario.quantity(f.power) * samples / sensor.sampleRate;
    energyBefore_.push_back(samples);
}

void Transceiver::readFrames(const Scenario& scenario) {
    const RadarFields& f = fields().radar;
    const auto pulses = static_cast<double>(sensor.pulses);
    if (const double most = std::floor(mostInBurst / static_cast<double>(sensor.samples));
        pulses > most) {
        scenario.reject(f.pulses, fmt::format("are too many at {} samples each; write at most {}, "
                                              "or lower radar.far_range",
                                              sensor.samples, most));
    }
    sensor.frames = countOf(scenario, f.frames);
    const double length = sensor.timeOf(0, sensor.bursts() - 1, pulses);
    const double period =
        scenario.isAuto(f.framePeriod) ? length : scenario.quantity(f.framePeriod);
    // The message's own four digits must be accepted.
    if (period < 0.9995 * length) {
        scenario.reject(f.framePeriod, fmt::format("is shorter than the {} that a frame's pulses "
                                                   "take; write auto or at least that",
                                                   formatFigure(length, "s")));
    }
    sensor.framePeriod = std::max(period, length);
}

BurstTiming Transceiver::timing(std::size_t burst) const {
    const auto samples = static_cast<int>(sensor.samples);
    return {.pulses = static_cast<int>(sensor.pulses),
            .samples = samples,
            .sampleRate = sensor.sampleRate,
            .carrier = sensor.carrier,
            .slope = sensor.slope,
            .framePeriod = sensor.framePeriod,
            .start = sensor.timeOf(0, burst, 0),
            .interval = 1 / sensor.prfs[burst],
            .firstDelay = firstDelay_,
            .middle = middle_,
            .lead = shape ? PulseShape::margin : 0,
            .span = shape ? shape->span() : samples};
}

bool Transceiver::listens(std::size_t burst, double delay) const {
    const double margin = slack / sensor.sampleRate;
    return !shape || (delay > duration_ - margin && delay < 1 / sensor.prfs[burst] + margin);
}

double Transceiver::heardShare(std::size_t burst, double range) const {
    if (!shape) {
        return range < lastRange ? 1 : 0;
    }
    if (range < sensor.firstRange - rangeStep() / 2 || range > lastRange + rangeStep() / 2) {
        return 0;
    }
    const auto energyUntil = [&](double delay, double rounding) {
        const double tap =
            std::ceil((delay - range / rangePerDelay) * sensor.sampleRate + rounding);
        return energyBefore_[static_cast<std::size_t>(
            std::clamp(tap, 0.0, static_cast<double>(sensor.pulse.size())))];
    };
    return (energyUntil(1 / sensor.prfs[burst], slack) - energyUntil(duration_, -slack)) /
           energyBefore_.back();
}

double Transceiver::processingGain() const {
    return energyBefore_.back() * static_cast<double>(sensor.pulses);
}

double Transceiver::rangeStep() const {
    return shape ? rangePerDelay / sensor.sampleRate
                 : lastRange / static_cast<double>(sensor.samples);
}

} // namespace cw::radar
