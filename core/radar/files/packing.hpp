#pragma once

#include "core/io/sample_format.hpp"

namespace cw::radar {

/// Where the samples of a block lie among the bytes that were read for it. Distances count parts.
struct Packing {
    Conversion conversion;
    int frames = 1;
    int channels = 1;
    int pulses = 1;
    int samples = 1;
    std::ptrdiff_t origin = 0;
    std::ptrdiff_t toNextFrame = 0;
    std::ptrdiff_t toNextChannel = 0;
    std::ptrdiff_t toNextPulse = 0;
    /// Above 0 if a pulse is cut into packets of so many samples.
    int packetSamples = 0;
    std::ptrdiff_t toNextPacket = 0;

    /// Whether a sample can fail isUsable().
    [[nodiscard]] bool needsChecking() const {
        const SampleFormat& format = conversion.format;
        return format.number == SampleFormat::Number::floating || format.width > 4;
    }

    /// Rows lie as [frame][channel][pulse].
    [[nodiscard]] CW_HOST_DEVICE int rows() const { return frames * channels * pulses; }

    [[nodiscard]] CW_HOST_DEVICE std::ptrdiff_t partOf(int row, int sample) const {
        const int stream = row / pulses;
        return origin + stream / channels * toNextFrame + stream % channels * toNextChannel +
               row % pulses * toNextPulse + withinPulse(sample);
    }

    [[nodiscard]] CW_HOST_DEVICE std::ptrdiff_t withinPulse(int sample) const {
        return packetSamples == 0 ? sample * conversion.toNextSample
                                  : sample / packetSamples * toNextPacket +
                                        sample % packetSamples * conversion.toNextSample;
    }
};

/// From here on, the sums of a map's powers could overflow.
inline constexpr float unusablePart = 0x1p40F;

/// False for NaN too.
CW_INLINE bool isUsable(float part) {
    return std::fabs(part) < unusablePart;
}

} // namespace cw::radar
