#pragma once

#include "core/burst/model/channel_noise.hpp"
#include "core/burst/model/simulation.hpp"

#include <algorithm>

namespace cw::test {

/// [sample][channel]
inline std::vector<float> spectraOf(const burst::Source& source, std::int64_t first = 0,
                                    std::int64_t count = -1) {
    std::vector<float> values((count < 0 ? source.info().samples : count) *
                              source.info().layout.channels);
    burst::readFloats(source, first, values);
    return values;
}

/// What a simulation adds to its level, in deviations of the noise that it then lacks.
inline std::vector<float> signalOf(burst::Simulation simulation) {
    simulation.noise = false;
    simulation.type = burst::SampleType::float32;
    std::vector<float> values = spectraOf(*burst::simulate(simulation));
    for (float& value : values) {
        value = (value - burst::simulatedLevel) / burst::simulatedNoise;
    }
    return values;
}

/// The sum over channels, each shifted to the nearest sample, as far as all of them have data.
inline std::vector<double> dedispersed(const std::vector<float>& spectra, const burst::Band& band,
                                       double dm) {
    const std::size_t channels = band.frequencies.size();
    std::vector<double> series(spectra.size() / channels - std::lround(band.sweep(dm)));
    for (int channel = 0; channel < band.channels(); ++channel) {
        const std::size_t lag = std::lround(band.delay(dm, channel));
        for (std::size_t t = 0; t < series.size(); ++t) {
            series[t] += spectra[(t + lag) * channels + channel];
        }
    }
    return series;
}

struct TriedBoxcar {
    double snr = 0;
    double center = 0;
    double width = 0;
};

/// Tries every boxcar on a sum of that many channels of unit noise.
inline TriedBoxcar tryEveryBoxcar(std::span<const double> series, int channels) {
    TriedBoxcar best;
    for (std::size_t first = 0; first < series.size(); ++first) {
        double sum = 0;
        for (std::size_t last = first; last < series.size() && series[first] > 0; ++last) {
            sum += series[last];
            const auto width = static_cast<double>(last + 1 - first);
            if (const double snr = sum / std::sqrt(width * channels); snr > best.snr) {
                best = {snr, static_cast<double>(first + last) / 2, width};
            }
        }
    }
    return best;
}

} // namespace cw::test
