#include "core/burst/lost_spectra.hpp"

#include "core/base/numbers.hpp"

#include <algorithm>
#include <cstring>

namespace cw::burst {

void markLost(const SpectrumLayout& layout, const std::byte* spectra, int count,
              std::uint8_t* lost) {
    const int shortestRun = divideUp(valuesToAGap, layout.channels);
    const std::byte* end = spectra + count * layout.bytes();
    for (int sample = 0; sample < count;) {
        const std::byte* from = spectra + sample * layout.bytes();
        const std::byte* used =
            std::find_if(from, end, [](std::byte b) { return b != std::byte{}; });
        const auto run = static_cast<int>((used - from) / layout.bytes());
        if (run >= shortestRun) {
            std::fill_n(lost + sample, run, 1);
        }
        sample += run + 1;
    }
    // Recorders also fill a gap with a constant, or with each channel's mean.
    const std::size_t bytes = layout.bytes();
    for (int sample = 1; shortestRun == 1 && sample < count; ++sample) {
        const std::byte* spectrum = spectra + sample * bytes;
        if (std::memcmp(spectrum, spectrum - bytes, bytes) == 0) {
            lost[sample - 1] = lost[sample] = 1;
        }
    }
}

} // namespace cw::burst
