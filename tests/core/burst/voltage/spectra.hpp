#pragma once

#include "core/burst/source.hpp"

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

    burst::Band band;
    std::int64_t samples;
    std::vector<float> values;
};

} // namespace cw::test
