#include "app/bench/burst_sums.hpp"

#include "core/burst/engine/boxcars.hpp"

#include <numeric>

namespace cw::bench {

double bruteForceSnr(const burst::Band& band, std::span<const std::uint8_t> spectra, double level,
                     double noise, std::span<const double> dms, std::int64_t sample, int reach) {
    const int channels = band.channels();
    double best = 0;
    for (const double dm : dms) {
        std::vector<double> series(2 * reach + 1);
        for (int channel = 0; channel < channels; ++channel) {
            const std::int64_t first = sample - reach + std::llround(band.delay(dm, channel));
            for (std::size_t i = 0; i < series.size(); ++i) {
                series[i] += spectra[(first + i) * channels + channel] - level;
            }
        }
        for (int boxcar = 0; boxcar < burst::boxcarCount; ++boxcar) {
            const int width = burst::boxcarWidth(boxcar);
            for (auto first = series.begin(); series.end() - first >= width; ++first) {
                best = std::max(best, std::accumulate(first, first + width, 0.0) /
                                          (noise * std::sqrt(width * channels)));
            }
        }
    }
    return best;
}

} // namespace cw::bench
