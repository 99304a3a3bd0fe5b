#pragma once

#include "core/radar/fields.hpp"
#include "core/radar/model/study.hpp"
#include "tests/support/engine_fixtures.hpp"
#include "tests/support/sar_runs.hpp"

namespace cw::test {

using Exact = std::complex<double>;

/// By default 1.3 GHz, and chirps of 5 MHz and 10 µs at 5 kHz, sampled at 6 MHz.
inline radar::Study studyOf(const std::string& assignments) {
    return radar::Study(with(Scenario(radar::fields().schema), assignments));
}

inline std::vector<Complex> samplesOf(radar::Feed& feed, const radar::Sensor& sensor,
                                      const radar::Block& block, Backend& backend) {
    std::vector<Complex> samples(block.streams() * sensor.pulses * sensor.samples);
    const Buffer<Complex> buffer = backend.allocate<Complex>(samples.size());
    feed.fill(block, buffer.data());
    backend.copy(samples.data(), buffer.data(), samples.size());
    return samples;
}

/// On the GPU where there is one.
inline std::vector<Complex> samplesOf(const radar::Study& study, const radar::Block& block = {},
                                      Backend& backend = *backends().back()) {
    return samplesOf(*study.open(backend), study.sensor(), block, backend);
}

/// What `scene` adds to the samples of `radar`, whose noise it does not change.
inline std::vector<Complex> echoesOf(const std::string& radar, const std::string& scene,
                                     const radar::Block& block = {},
                                     Backend& backend = *backends().back()) {
    std::vector<Complex> samples = samplesOf(studyOf(radar + " " + scene), block, backend);
    std::ranges::transform(samples, samplesOf(studyOf(radar), block, backend), samples.begin(),
                           std::minus());
    return samples;
}

inline Exact turned(double turns) {
    return std::polar(1.0, twoPi * (turns - std::floor(turns)));
}

/// The mean of a times the conjugate of b.
inline Exact meanProduct(std::span<const Complex> a, std::span<const Complex> b) {
    Exact sum;
    for (std::size_t i = 0; i < a.size(); ++i) {
        sum += Exact(a[i]) * std::conj(Exact(b[i]));
    }
    return sum / static_cast<double>(a.size());
}

inline double meanPower(std::span<const Complex> values) {
    return meanProduct(values, values).real();
}

/// The matched filter at one sample, scaled to pass noise at a gain of 1.
inline Exact compressed(const radar::Sensor& sensor, const Complex* first) {
    const std::size_t taps = sensor.pulse.size();
    return meanProduct({first, taps}, sensor.pulse) *
           std::sqrt(static_cast<double>(taps) / meanPower(sensor.pulse));
}

} // namespace cw::test
