#include "core/radar/files/recording.hpp"

#include "core/radar/fields.hpp"
#include "core/radar/files/captures.hpp"
#include "core/radar/files/framing.hpp"
#include "core/radar/files/recording_feed.hpp"
#include "core/scenario/units.hpp"
#include "core/signal/pulse_file.hpp"

#include <fmt/format.h>

namespace cw::radar {
namespace {

class FileRecording final : public Recording {
public:
    FileRecording(RecordedPulses pulses, std::vector<std::string> warnings)
        : pulses_(std::move(pulses)), warnings_(std::move(warnings)) {}

    [[nodiscard]] const Sensor& sensor() const override { return pulses_.sensor; }
    [[nodiscard]] const std::vector<std::string>& warnings() const override { return warnings_; }

    [[nodiscard]] std::unique_ptr<const Source> opening(std::size_t pulses) const override {
        RecordedPulses first = pulses_;
        first.sensor.frames = 1;
        first.sensor.prfs.resize(1);
        first.sensor.pulses = std::min(pulses, first.sensor.pulses);
        return std::make_unique<FileRecording>(std::move(first), warnings_);
    }

    [[nodiscard]] std::size_t bytesPerStream() const override {
        // Two on the host; a device holds one.
        return 2 * pulses_.storedBytesPerStream();
    }

    [[nodiscard]] bool interleaves() const override {
        const std::vector<Role>& roles = pulses_.samples.roles;
        return std::find(std::ranges::find(roles, Role::sample), roles.end(), Role::channel) !=
               roles.end();
    }

    [[nodiscard]] std::unique_ptr<Feed> open(Backend& backend) const override {
        return openFeed(pulses_, backend);
    }

private:
    RecordedPulses pulses_;
    std::vector<std::string> warnings_;
};

std::vector<Complex> readWaveform(const Scenario& scenario, double rate) {
    const Field& field = fields().input.waveform;
    std::shared_ptr<const SampledPulse> stored;
    try {
        stored = readPulse(scenario.word(field));
    } catch (const InputError& error) {
        scenario.reject(field, error.what());
    }
    // A column of times gives the rate only to a few digits.
    if (const double stated = stored->statedRate().value_or(rate);
        std::abs(stated / rate - 1) > 1e-3) {
        scenario.reject(field, fmt::format("is sampled at {} and the recording at {}; resample it, "
                                           "or check --rate",
                                           formatFigure(stated, "Hz"), formatFigure(rate, "Hz")));
    }
    // Zeros before the pulse delay every echo.
    std::vector<Complex> pulse(stored->delay());
    pulse.insert(pulse.end(), stored->samples().begin(), stored->samples().end());
    return pulse;
}

std::vector<Complex> statedWaveform(const Container& container) {
    const std::vector<double>& parts = container.facts.at(waveformFact);
    std::vector<Complex> pulse;
    double energy = 0;
    for (std::size_t i = 0; i + 1 < parts.size(); i += 2) {
        energy += powerOf(pulse.emplace_back(parts[i], parts[i + 1]));
    }
    if (parts.size() % 2 != 0 || !std::isfinite(energy) || energy == 0) {
        container.refuse("has a waveform that is all zeros, not finite or not in pairs of I and Q; "
                         "mend it, or give --waveform");
    }
    while (pulse.back() == Complex()) {
        pulse.pop_back();
    }
    return pulse;
}

/// A slope without its unit, as 60 for 60 MHz/us, would give ranges that no sweep can measure.
void requireSaneSweep(const Scenario& scenario, const Sensor& sensor) {
    const double record = static_cast<double>(sensor.samples) / sensor.sampleRate;
    const double band = sensor.slope * record;
    if (band * record < 1 || band > 2 * sensor.carrier) {
        scenario.reject(fields().input.slope,
                        fmt::format("sweeps {} during a pulse's samples, which is too {}; give "
                                    "the unit, as in 60MHz/us, and check --rate and --carrier",
                                    formatFigure(band, "Hz"),
                                    band * record < 1 ? "little to resolve any range"
                                                      : "much for the carrier"));
    }
}

void readTransmission(const Scenario& scenario, const Container& container, Framed& framed) {
    const InputFields& f = fields().input;
    Sensor& sensor = framed.sensor;
    const double slope = scenario.isAuto(f.slope) ? 0 : scenario.quantity(f.slope);
    const bool hasWaveform = !scenario.word(f.waveform).empty();
    if (hasWaveform && slope != 0) {
        scenario.reject(f.slope, "is for dechirped samples, and a waveform for pulses; give "
                                 "--slope or --waveform, not both");
    }
    sensor.slope = std::abs(slope);
    if (slope != 0) {
        requireSaneSweep(scenario, sensor);
    }
    sensor.timeReversed = slope < 0 || (slope > 0 && container.facts.contains(reversedFact));
    if (hasWaveform) {
        sensor.pulse = readWaveform(scenario, sensor.sampleRate);
    } else if (slope == 0 && container.facts.contains(waveformFact)) {
        sensor.pulse = statedWaveform(container);
    } else if (scenario.isAuto(f.slope)) {
        framed.warnings.emplace_back("with neither --waveform nor --slope, the samples are taken "
                                     "as already compressed in range; --slope 0 confirms that");
    }
    if (sensor.pulse.size() > sensor.samples) {
        scenario.reject(
            f.waveform,
            fmt::format("has {} samples, and each pulse of the recording only {}; check "
                        "that --waveform is one pulse at the same rate, and {}",
                        sensor.pulse.size(), sensor.samples,
                        container.samples.has(Role::pulse) ? "the order of --axes"
                                                           : "--prf and --samples"));
    }
    if (sensor.realSamples && slope == 0) {
        framed.warnings.emplace_back(
            "the samples are real, so each echo may show at two velocities; "
            "if they are I and Q, check --format or --axes");
    }
    const double record = static_cast<double>(sensor.samples) / sensor.sampleRate;
    // A simulation may listen past its next pulse.
    if (record * std::ranges::max(sensor.prfs) > 1.01 &&
        !container.facts.contains("samples_per_pulse")) {
        framed.warnings.push_back(fmt::format("each pulse's {} samples last {}, which is longer "
                                              "than from one pulse to the next; check --rate and "
                                              "--prf",
                                              sensor.samples, formatFigure(record, "s")));
    }
}

void readBeams(const Scenario& scenario, Sensor& sensor) {
    const Field& field = fields().input.azimuths;
    for (const double azimuth : scenario.numbers(field)) {
        sensor.beamAzimuths.push_back(azimuth * degree);
    }
    if (!sensor.beamAzimuths.empty() && sensor.beamAzimuths.size() != sensor.channels) {
        scenario.reject(field, fmt::format("lists {}, and the file has {} channel(s); give one for "
                                           "each",
                                           sensor.beamAzimuths.size(), sensor.channels));
    }
}

} // namespace

std::shared_ptr<const Recording> openRecording(const Scenario& scenario) {
    if (scenario.paths(fields().inputFiles).empty()) {
        return nullptr;
    }
    const InputFields& f = fields().input;
    const Container container = openContainer(scenario);
    if (scenario.isAuto(f.carrier)) {
        requireOneFrequency(container);
    }
    const Scenario known = withFacts(scenario, container.facts, container.file.string());
    Framed framed = frameRecording(known, container);
    readTransmission(known, container, framed);
    readBeams(known, framed.sensor);
    // Read backwards, a falling sweep rises.
    const bool backwards = !known.isAuto(f.slope) && known.quantity(f.slope) < 0;
    return std::make_shared<FileRecording>(RecordedPulses{container.file, std::move(framed.samples),
                                                          std::move(framed.sensor),
                                                          known.flag(f.conjugate), backwards},
                                           std::move(framed.warnings));
}

} // namespace cw::radar
