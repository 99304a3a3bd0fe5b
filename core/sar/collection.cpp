#include "core/sar/collection.hpp"

#include "core/signal/occupied_band.hpp"

namespace cw::sar {

FrequencyBand occupiedBand(const Collection& collection) {
    const auto [first, count] = occupiedSamples(collection.waveform, collection.frequency.count);
    return {first, count};
}

std::vector<double> rangeWeights(const Collection& collection, Taper window) {
    return occupiedWeights(collection.waveform, collection.frequency.count, window);
}

} // namespace cw::sar
