#include "core/sar/collection.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cw::sar {

std::string pairName(std::size_t transmitter, std::size_t receiver) {
    return fmt::format("transmitter {} to receiver {}", transmitter + 1, receiver + 1);
}

FrequencyBand occupiedBand(const Collection& collection) {
    const std::size_t count = collection.frequency.count;
    std::size_t first = count;
    std::size_t end = 0;
    for (std::size_t n = 0; n < collection.transmitters; ++n) {
        const auto waveform = std::span(collection.waveform).subspan(n * count, count);
        double sum = 0;
        double sumOfSquares = 0;
        for (const Complex value : waveform) {
            sum += powerOf(value);
            sumOfSquares += powerOf(value) * powerOf(value);
        }
        for (std::size_t k = 0; k < count; ++k) {
            if (powerOf(waveform[k]) * sum > 0.1 * sumOfSquares) {
                first = std::min(first, k);
                end = std::max(end, k + 1);
            }
        }
    }
    return first < end ? FrequencyBand{first, end - first} : FrequencyBand{0, count};
}

std::vector<double> rangeWeights(const Collection& collection, Taper window) {
    if (window == Taper::none) {
        return taperWeights(window, collection.frequency.count);
    }
    const FrequencyBand band = occupiedBand(collection);
    std::vector<double> weights(collection.frequency.count);
    std::ranges::copy(taperWeights(window, band.count), &weights[band.first]);
    return weights;
}

} // namespace cw::sar
