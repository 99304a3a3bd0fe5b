#include "core/signal/occupied_band.hpp"

#include <algorithm>

namespace cw {

std::pair<std::size_t, std::size_t> occupiedSamples(std::span<const Complex> spectra,
                                                    std::size_t count) {
    std::size_t first = count;
    std::size_t end = 0;
    for (std::size_t start = 0; start < spectra.size(); start += count) {
        const auto spectrum = spectra.subspan(start, count);
        double sum = 0;
        double sumOfSquares = 0;
        for (const Complex value : spectrum) {
            sum += powerOf(value);
            sumOfSquares += powerOf(value) * powerOf(value);
        }
        for (std::size_t k = 0; k < count; ++k) {
            if (powerOf(spectrum[k]) * sum > 0.1 * sumOfSquares) {
                first = std::min(first, k);
                end = std::max(end, k + 1);
            }
        }
    }
    return first < end ? std::pair(first, end - first) : std::pair(std::size_t{0}, count);
}

std::vector<double> bandWeights(Taper window, std::size_t count, std::size_t first,
                                std::size_t width) {
    std::vector<double> weights(count, window == Taper::none ? 1 : 0);
    if (window != Taper::none) {
        std::ranges::copy(taperWeights(window, width), &weights[first]);
    }
    return weights;
}

std::vector<double> occupiedWeights(std::span<const Complex> spectra, std::size_t count,
                                    Taper window) {
    const auto [first, width] = occupiedSamples(spectra, count);
    return bandWeights(window, count, first, width);
}

} // namespace cw
