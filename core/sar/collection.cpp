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

std::vector<PulseBlock> aperturesOf(const Collection& collection, PulseBlock pulses) {
    const std::size_t end = pulses.first + pulses.count;
    std::vector<PulseBlock> apertures{pulses};
    for (const std::size_t start : collection.apertureStarts) {
        if (start > pulses.first && start < end) {
            apertures.back().count = start - apertures.back().first;
            apertures.push_back({start, end - start});
        }
    }
    return apertures;
}

std::vector<double> azimuthWeights(const Collection& collection, PulseBlock pulses, Taper window) {
    std::vector<double> weights;
    for (const PulseBlock aperture : aperturesOf(collection, pulses)) {
        std::ranges::copy(
            taperWeights(collection.beams.empty() ? window : Taper::none, aperture.count),
            std::back_inserter(weights));
    }
    return weights;
}

} // namespace cw::sar
