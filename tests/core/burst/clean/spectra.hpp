#pragma once

#include "core/base/numbers.hpp"
#include "core/burst/clean/clean_stream.hpp"
#include "core/burst/model/simulation.hpp"
#include "tests/support/memory_source.hpp"

#include <random>

namespace cw::test::clean {

inline burst::Band lBand(int channels) {
    return burst::evenBand(1200e6, 1600e6, channels, 256e-6);
}

/// As [sample][channel].
struct Spectra {
    burst::Band band;
    int samples = 0;
    std::vector<float> values = std::vector<float>(std::size_t{1} * samples * band.channels());

    [[nodiscard]] float& at(int sample, int channel) {
        return values[static_cast<std::size_t>(sample) * band.channels() + channel];
    }
    [[nodiscard]] float at(int sample, int channel) const {
        return values[static_cast<std::size_t>(sample) * band.channels() + channel];
    }

    /// Replaces each value in a rectangle by `change(value, sample, channel)`.
    template <class Change>
    void edit(const burst::MaskedPatch& patch, const Change& change) {
        for (auto sample = static_cast<int>(patch.firstSample); sample < patch.endSample;
             ++sample) {
            for (int channel = patch.firstChannel; channel < patch.endChannel; ++channel) {
                at(sample, channel) =
                    static_cast<float>(change(at(sample, channel), sample, channel));
            }
        }
    }
    void add(const burst::MaskedPatch& patch, float amount) {
        edit(patch, [&](float value, int, int) { return value + amount; });
    }
    [[nodiscard]] burst::MaskedPatch all() const { return {0, samples, 0, band.channels()}; }

    /// The mean of a power of the values in a rectangle.
    [[nodiscard]] double moment(const burst::MaskedPatch& patch, int power) const {
        double sum = 0;
        for (auto sample = static_cast<int>(patch.firstSample); sample < patch.endSample;
             ++sample) {
            for (int channel = patch.firstChannel; channel < patch.endChannel; ++channel) {
                const double value = at(sample, channel);
                sum += power == 1 ? value : value * value;
            }
        }
        return sum / static_cast<double>((patch.endSample - patch.firstSample) *
                                         (patch.endChannel - patch.firstChannel));
    }
    [[nodiscard]] double mean(const burst::MaskedPatch& patch) const { return moment(patch, 1); }
    [[nodiscard]] double power(const burst::MaskedPatch& patch) const { return moment(patch, 2); }
};

/// Gaussian, with a mean of 0 and a variance of 1.
inline Spectra noise(const burst::Band& band, int samples, unsigned seed = 1) {
    Spectra spectra{band, samples};
    std::minstd_rand random(seed);
    std::normal_distribution<float> normal;
    std::ranges::generate(spectra.values, [&] { return normal(random); });
    return spectra;
}

struct Cleaned : Spectra {
    burst::CleanRecord record{};

    [[nodiscard]] double masked() const {
        double sum = 0;
        for (const float share : record.masked) {
            sum += share;
        }
        return sum / band.channels();
    }
};

/// Whole tiles, through a ring that wraps within blocks.
inline Cleaned cleaned(const burst::Source& source, const burst::CleanSettings& settings,
                       Backend& backend, int blockTiles = 3, int firstTile = 0, int endTile = -1) {
    using burst::tileSamples;
    const burst::SourceInfo& info = source.info();
    endTile = endTile < 0 ? divideUp(static_cast<int>(info.samples), tileSamples) : endTile;
    Cleaned result{{info.band, (endTile - firstTile) * tileSamples}};
    const int pitch = (blockTiles + 1) * tileSamples;
    std::vector<burst::Half> host(static_cast<std::size_t>(pitch) * info.band.channels());
    const Buffer<burst::Half> ring = backend.allocate<burst::Half>(host.size());
    burst::CleanStream stream(source, settings, backend, firstTile, endTile, blockTiles);
    int done = 0;
    while (const int tiles = stream.next({ring.data(), pitch, done % pitch})) {
        backend.copy(host.data(), ring.data(), host.size());
        const burst::ChannelRows rows{host.data(), pitch, done % pitch};
        result.edit({done, done + tiles * tileSamples, 0, info.band.channels()},
                    [&](float, int sample, int channel) {
                        return burst::toFloat(*rows.at(channel, sample - done));
                    });
        done += tiles * tileSamples;
    }
    result.record = stream.record();
    return result;
}

inline Cleaned cleaned(const Spectra& spectra, const burst::CleanSettings& settings,
                       Backend& backend) {
    return cleaned(MemorySource(spectra.band, spectra.values), settings, backend);
}

/// A Gaussian pulse, with the sweep within each channel added to its width in quadrature. A matched
/// filter finds it at an S/N of 1.
inline Spectra pulse(const burst::Band& band, int samples, double dm, double sample, double width,
                     int firstChannel = 0, int endChannel = -1) {
    Spectra spectra{band, samples};
    double squares = 0;
    for (int channel = firstChannel; channel < (endChannel < 0 ? band.channels() : endChannel);
         ++channel) {
        const double centre = sample + band.delay(dm, channel);
        const double sigma = std::hypot(width, 0.68 * band.smear(dm, channel)) / 2.355;
        const int end = std::min(static_cast<int>(centre + 5 * sigma) + 1, samples);
        for (int t = std::max(static_cast<int>(centre - 5 * sigma), 0); t < end; ++t) {
            const double value = std::exp(-0.5 * std::pow((t - centre) / sigma, 2)) / sigma;
            spectra.at(t, channel) = static_cast<float>(value);
            squares += value * value;
        }
    }
    for (float& value : spectra.values) {
        value /= static_cast<float>(std::sqrt(squares));
    }
    return spectra;
}

} // namespace cw::test::clean
