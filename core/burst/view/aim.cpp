#include "core/burst/view/aim.hpp"

#include <algorithm>

namespace cw::burst {

Aim aimAt(const Candidate& burst, const Band& band) {
    constexpr int columns = 128;
    // Each of the burst's cells is to stand about 2 σ high. A faint one covers two columns or so,
    // and a bright one enough to show its shape.
    const double across = std::clamp(burst.snr / 12, 1.4, 4.0);
    const double samples = std::max(burst.width / band.sampleTime, 1.0);
    const double perColumn = std::exp2(std::max(std::floor(std::log2(samples / across)), 0.0));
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
