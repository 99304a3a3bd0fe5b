#pragma once

#include <cstdint>
#include <functional>

namespace cw::burst {

/// Some channels of some spectra, few enough to stay in a core's cache. It holds the power that is
/// added to them, in deviations of the noise.
struct Patch {
    std::int64_t first = 0;
    std::int64_t end = 0;
    /// A multiple of 256.
    int firstChannel = 0;
    int endChannel = 0;
    /// [sample][channel]. The pitch is at least the channels, rounded up to a multiple of 32.
    float* values = nullptr;
    int pitch = 0;

    [[nodiscard]] float& at(std::int64_t sample, int channel) const {
        return values[(sample - first) * pitch + (channel - firstChannel)];
    }
};

/// Covers a stretch with patches of zeros, in parallel.
void forEachPatch(std::int64_t first, std::int64_t samples, int channels,
                  const std::function<void(const Patch&)>& work);

} // namespace cw::burst
