#pragma once

#include "core/burst/source.hpp"

#include <numeric>

namespace cw::test {

/// All of a source of floats.
struct Spectra {
    explicit Spectra(const burst::Source& source)
        : band(source.info().band), samples(source.info().samples),
          values(samples * band.channels()) {
        source.read(0, std::as_writable_bytes(std::span(values)));
    }

    [[nodiscard]] double at(std::int64_t sample, int channel) const {
        return values.at(sample * band.channels() + channel);
    }
    [[nodiscard]] double sum(int channel) const {
        double total = 0;
        for (std::int64_t i = 0; i < samples; ++i) {
            total += at(i, channel);
        }
        return total;
    }
    /// Over all channels.
    [[nodiscard]] double mean(std::int64_t first, std::int64_t end) const {
        const int channels = band.channels();
        return std::accumulate(values.begin() + first * channels, values.begin() + end * channels,
                               0.0) /
               static_cast<double>((end - first) * channels);
    }
    [[nodiscard]] double deviation() const {
        const double squares =
            std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
        return std::sqrt(squares / static_cast<double>(values.size()) -
                         std::pow(mean(0, samples), 2));
    }

    burst::Band band;
    std::int64_t samples;
    std::vector<float> values;
};

} // namespace cw::test
