#pragma once

#include "core/radar/files/recording.hpp"

namespace cw::test {

/// `settings` are assignments within [input], after those of a radar at 1 MS/s and 10 kHz.
inline std::shared_ptr<const radar::Recording> recordingOf(const std::filesystem::path& file,
                                                           std::vector<std::string> settings = {}) {
    Scenario scenario = radar::recordingScenario({file});
    settings.insert(settings.begin(), {"rate=1e6", "prf=1e4", "carrier=1e9", "slope=0"});
    for (const std::string& setting : settings) {
        applyAssignment(scenario, "input." + setting);
    }
    return radar::openRecording(scenario);
}

inline std::vector<Complex> fed(radar::Feed& feed, const radar::Sensor& sensor, Backend& backend,
                                const radar::Block& block) {
    std::vector<Complex> samples(block.streams() * sensor.pulses * sensor.samples);
    const Buffer<Complex> onDevice = backend.allocate<Complex>(samples.size());
    feed.fill(block, onDevice.data());
    backend.copy(samples.data(), onDevice.data(), samples.size());
    return samples;
}

/// A block of valueOf(pulse, channel, sample), with the pulses counted through all bursts.
inline std::vector<Complex> blockOf(const radar::Sensor& sensor, const radar::Block& block,
                                    const auto& valueOf) {
    std::vector<Complex> samples;
    for (std::size_t stream = 0; stream < block.streams(); ++stream) {
        const std::size_t burst =
            (block.firstFrame + stream / block.channels) * sensor.bursts() + block.burst;
        for (std::size_t i = 0; i < sensor.pulses * sensor.samples; ++i) {
            samples.push_back(valueOf(burst * sensor.pulses + i / sensor.samples,
                                      block.firstChannel + stream % block.channels,
                                      i % sensor.samples));
        }
    }
    return samples;
}

/// Tells every sample of a small recording from the others, in numbers that 16 bits hold.
inline Complex labelOf(std::size_t pulse, std::size_t channel, std::size_t sample) {
    return {static_cast<float>(pulse * 10 + channel), -1 - static_cast<float>(sample)};
}

} // namespace cw::test
