#include "core/burst/view/aim.hpp"

#include <algorithm>

namespace cw::burst {

Aim aimAt(const Candidate& burst, const Band& band) {
    constexpr int columns = 128;
    // The burst then covers two columns or so, and each of its cells stands about 2 σ high.
    const double samples = std::max(burst.width / band.sampleTime, 1.0);
    const double perColumn = std::exp2(std::max(std::floor(std::log2(samples / 1.4)), 0.0));
    const double cells = std::max(burst.snr * burst.snr / 4 * perColumn / samples, 1.0);
    const double rows = std::clamp(std::exp2(std::round(std::log2(cells))), 8.0, 128.0);
    return {.time = burst.time,
            .span = columns * perColumn * band.sampleTime,
            .dm = burst.dm,
            .columns = columns,
            .rows = static_cast<int>(rows),
            .width = samples * band.sampleTime,
            .pulseTime = burst.time};
}

} // namespace cw::burst
