#include "core/transponder/files/bandwidth.hpp"

#include "core/signal/fft.hpp"
#include "core/signal/taper.hpp"

#include <algorithm>
#include <bit>

namespace cw::transponder {
namespace {

constexpr std::size_t segments = 512;

float quantileOf(std::vector<float> values, double share) {
    const auto place = values.begin() + static_cast<int>(share * static_cast<int>(values.size()));
    std::ranges::nth_element(values, place);
    return *place;
}

/// The power that each bin stays above in most segments, whatever replies there are.
std::vector<float> noiseSpectrum(const SampleFile& file, std::size_t channels, std::size_t bins) {
    const std::size_t step = file.count() / channels / segments;
    const std::vector<double> window = taperWeights(Taper::hann, bins);
    const Fft transform(bins, FftSign::forward);
    std::vector<Complex> stored(bins * channels);
    AlignedVector<Complex> samples(bins);
    AlignedVector<Complex> spectrum(bins);
    std::vector powers(bins, std::vector<float>(segments));
    for (std::size_t segment = 0; segment < segments; ++segment) {
        file.read(segment * step * channels, stored);
        for (std::size_t i = 0; i < bins; ++i) {
            samples[i] = stored[i * channels] * static_cast<float>(window[i]);
        }
        transform(samples, spectrum);
        for (std::size_t bin = 0; bin < bins; ++bin) {
            const float power = std::norm(spectrum[bin]);
            powers[bin][segment] = std::isnan(power) ? HUGE_VALF : power;
        }
    }
    std::vector<float> noise(bins);
    std::ranges::transform(powers, noise.begin(), [](auto& row) { return quantileOf(row, 0.05); });
    return noise;
}

} // namespace

double soundBandwidth(const SampleFile& file, const SignalInfo& info) {
    const auto channels = static_cast<std::size_t>(info.channels);
    const std::size_t bins = std::bit_ceil(static_cast<std::size_t>(info.rate / 250e3));
    if (info.rate < 4e6 || file.count() / channels < segments * bins) {
        return 0;
    }
    const std::vector<float> noise = noiseSpectrum(file, channels, bins);
    const double width = info.rate / static_cast<double>(bins);
    const auto at = [&](int bin) {
        return noise[static_cast<std::size_t>(std::lround(info.offset / width) + bin) % bins];
    };
    std::vector<float> middle;
    for (int bin = -static_cast<int>(0.8e6 / width); bin * width < 0.8e6; ++bin) {
        middle.push_back(at(bin));
    }
    const float edge = quantileOf(middle, 0.5) / 5;
    // Beyond so many bins from 1090 MHz, a narrower video would gain nothing.
    const auto most = static_cast<int>(std::min(info.rate / 4, 2.5e6) / width);
    for (int bin = static_cast<int>(0.8e6 / width); bin <= most; ++bin) {
        if (std::max({at(bin), at(-bin), at(bin + 1), at(-bin - 1)}) < edge) {
            return (2 * bin - 1) * width;
        }
    }
    return 0;
}

} // namespace cw::transponder
