#pragma once

#include "core/io/sample_format.hpp"

#include <optional>
#include <vector>

namespace cw::transponder {

struct SignalInfo {
    /// Complex samples a second, at least 2e6.
    double rate = 0;
    /// 1, or 3 for the sum, difference and control channels, which follow each other in a sample.
    int channels = 1;
    SampleFormat format;
    /// Where 1090 MHz lies in the samples' band, in hertz from its centre.
    double offset = 0;
    /// Unknown for a pipe.
    std::optional<std::int64_t> samples{};

    [[nodiscard]] std::size_t sampleBytes() const {
        return format.size() * static_cast<std::size_t>(channels);
    }
};

/// I/Q samples as they are stored, from the first to the last. One thread reads it.
class Signal {
public:
    virtual ~Signal() = default;

    [[nodiscard]] virtual const SignalInfo& info() const = 0;
    /// Gives the whole samples that it has put into `bytes`: at least one, or 0 at the end.
    virtual std::size_t read(std::span<std::byte> bytes) = 0;
    [[nodiscard]] virtual std::vector<std::string> warnings() const { return {}; }
};

} // namespace cw::transponder
