#pragma once

#include "core/burst/source.hpp"

#include <algorithm>
#include <concepts>
#include <stdexcept>

namespace cw::test {

/// `channels` of equal width, whose centres fall from `top` in steps of `width`.
inline burst::Band evenBand(int channels, double top, double width, double sampleTime) {
    burst::Band band{{}, width, sampleTime};
    for (int channel = 0; channel < channels; ++channel) {
        band.frequencies.push_back(top - channel * width);
    }
    return band;
}

/// Spectra that a test has made, as [sample][channel].
class MemorySource : public burst::Source {
public:
    template <class Value>
        requires std::same_as<Value, float> || std::same_as<Value, std::uint8_t>
    MemorySource(const burst::Band& band, const std::vector<Value>& values, bool ascending = false)
        : info_{band,
                {sizeof(Value) == 1 ? burst::SampleType::uint8 : burst::SampleType::float32,
                 band.channels(), ascending},
                std::ssize(values) / band.channels()} {
        const std::span<const std::byte> bytes = std::as_bytes(std::span(values));
        bytes_.assign(bytes.begin(), bytes.end());
    }

    [[nodiscard]] const burst::SourceInfo& info() const override { return info_; }
    /// To add dead channels or an observation.
    burst::SourceInfo& editInfo() { return info_; }

    /// Throws std::out_of_range for what the contract of a source forbids.
    void read(std::int64_t first, std::span<std::byte> spectra) const override {
        const std::size_t size = info_.layout.bytes();
        const std::size_t begin = static_cast<std::size_t>(first) * size;
        if (first < 0 || spectra.size() % size != 0 || begin + spectra.size() > bytes_.size()) {
            throw std::out_of_range("reading beyond the spectra of a source");
        }
        std::ranges::copy(std::span(bytes_).subspan(begin, spectra.size()), spectra.begin());
    }

private:
    burst::SourceInfo info_;
    std::vector<std::byte> bytes_;
};

/// All of a source's values, in its own order of channels.
inline std::vector<float> valuesOf(const burst::Source& source) {
    const burst::SourceInfo& info = source.info();
    std::vector<float> values(static_cast<std::size_t>(info.samples * info.layout.channels));
    if (info.layout.type == burst::SampleType::float32) {
        source.read(0, std::as_writable_bytes(std::span(values)));
        return values;
    }
    std::vector<std::uint8_t> bytes(values.size());
    source.read(0, std::as_writable_bytes(std::span(bytes)));
    return {bytes.begin(), bytes.end()};
}

} // namespace cw::test
