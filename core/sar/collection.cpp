#include "core/sar/collection.hpp"

#include "core/signal/occupied_band.hpp"

#include <fmt/format.h>

namespace cw::sar {

std::string pairName(std::size_t transmitter, std::size_t receiver) {
    return fmt::format("transmitter {} to receiver {}", transmitter + 1, receiver + 1);
}

FrequencyBand occupiedBand(const Collection& collection) {
    const auto [first, count] = occupiedSamples(collection.waveform, collection.frequency.count);
    return {first, count};
}

std::vector<double> rangeWeights(const Collection& collection, Taper window) {
    return occupiedWeights(collection.waveform, collection.frequency.count, window);
}

} // namespace cw::sar
