#include "tests/support/burst_engine.hpp"

#include "core/base/random.hpp"

#include <algorithm>

namespace cw::test {

using namespace burst;

Waterfall::Waterfall(Band grid, int count)
    : band(std::move(grid)), samples(count), values(band.channels(), std::vector<float>(count)) {}

void Waterfall::addNoise() {
    const Random random(1, "waterfall");
    std::uint64_t index = 0;
    for (std::vector<float>& row : values) {
        for (float& value : row) {
            value += std::numbers::sqrt2_v<float> * random.complexNormal(index++).real();
        }
    }
}

void Waterfall::addBurst(double dm, double sample, double width, double fluence) {
    constexpr int slices = 32;
    for (int channel = 0; channel < band.channels(); ++channel) {
        for (int slice = 0; slice < slices; ++slice) {
            const double begin = sample + band.delay(dm, channel) - width / 2 +
                                 ((slice + 0.5) / slices - 0.5) * band.smear(dm, channel);
            for (int i = std::max(static_cast<int>(begin), 0);
                 i < samples && i - 0.5 < begin + width; ++i) {
                const double overlap = std::min(i + 0.5, begin + width) - std::max(i - 0.5, begin);
                values[channel][i] +=
                    static_cast<float>(std::max(overlap, 0.0) * fluence / (width * slices));
            }
        }
    }
}

std::vector<Hit> Waterfall::search(const SearchPlan& plan, Backend& backend, int blockTiles,
                                   float threshold) const {
    Search stream(plan, backend, blockTiles, threshold);
    std::vector<Hit> hits;
    const auto keep = [&](const std::vector<Hit>& more) {
        hits.insert(hits.end(), more.begin(), more.end());
    };
    std::vector<Half> tile(tileSamples);
    for (int first = 0; first < samples; first += blockTiles * tileSamples) {
        const int tiles = std::min(blockTiles, divideUp(samples - first, tileSamples));
        for (int channel = 0; channel < band.channels(); ++channel) {
            for (int at = 0; at < tiles * tileSamples; at += tileSamples) {
                for (int i = 0; i < tileSamples; ++i) {
                    const int sample = first + at + i;
                    tile[i] = toHalf(sample < samples ? values[channel][sample] : 0);
                }
                backend.copy(stream.input().at(channel, at), tile.data(), tile.size());
            }
        }
        keep(stream.push(tiles));
    }
    while (!stream.isDrained()) {
        keep(stream.drain());
    }
    std::ranges::sort(hits, {}, [](const Hit& hit) {
        return std::tuple(hit.level, hit.trial, hit.sample, hit.width);
    });
    return hits;
}

Hit strongest(std::span<const Hit> hits) {
    return hits.empty() ? Hit{} : std::ranges::max(hits, {}, &Hit::snr);
}

} // namespace cw::test
