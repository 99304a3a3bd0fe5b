#pragma once

#include "core/burst/model/patch.hpp"
#include "core/burst/source.hpp"

namespace cw::cpu {

/// Turns a patch into samples: gain * drift * (level + deviation * noise + patch).
struct Spectrometer {
    std::uint64_t key = 0;
    float level = 0;
    float deviation = 0;
    /// For each channel of the band, and then up to a multiple of 32.
    const float* gains = nullptr;
    burst::SpectrumLayout layout{};
};

/// `drift` has a value for each of the patch's spectra, and `spectra` is where the first begins.
void record(const Spectrometer& spectrometer, const burst::Patch& patch, const float* drift,
            std::byte* spectra);

} // namespace cw::cpu
