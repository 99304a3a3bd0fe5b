#include "core/burst/model/channel_noise.hpp"

#include "core/burst/lost_spectra.hpp"

#include <algorithm>

namespace cw::burst {
namespace {

/// Of the values of one channel that lie within `limit` of `center`.
struct Sums {
    double center = 0;
    double limit = HUGE_VAL;
    double count = 0;
    double sum = 0;
    double squares = 0;

    void add(float value) {
        if (const double offset = value - center; std::abs(offset) < limit) {
            ++count;
            sum += offset;
            squares += offset * offset;
        }
    }
    [[nodiscard]] double mean() const { return center + sum / std::max(count, 1.0); }
    [[nodiscard]] double deviation() const {
        const double spread = count > 1 ? squares - sum * sum / count : 0;
        return spread > 1e-9 * squares ? std::sqrt(spread / (count - 1)) : 0;
    }
};

void addSpectra(std::span<const float> spectra, std::span<const std::uint8_t> lost,
                std::vector<Sums>& sums) {
    for (std::size_t at = 0; at < spectra.size(); at += sums.size()) {
        if (lost[at / sums.size()] == 0) {
            for (std::size_t i = 0; i < sums.size(); ++i) {
                sums[i].add(spectra[at + i]);
            }
        }
    }
}

/// Each channel's deviation, without its values beyond 4 deviations. A median of deviations would
/// be 0 or a whole step for samples of 1 or 2 bits.
std::vector<double> clippedDeviations(std::span<const float> spectra, std::size_t channels) {
    const std::vector<std::uint8_t> lost = lostAmong(spectra, static_cast<int>(channels));
    std::vector<Sums> sums(channels);
    std::vector<double> deviations(channels);
    for (int pass = 0; pass < 4; ++pass) {
        addSpectra(spectra, lost, sums);
        for (std::size_t i = 0; i < channels; ++i) {
            // The first pass only finds a mean to sum about. Where clipping leaves one level alone,
            // the pass before stands.
            if (pass > 0 && sums[i].deviation() > 0) {
                deviations[i] = sums[i].deviation();
            }
            sums[i] = {sums[i].mean(), pass > 0 ? 4 * deviations[i] : HUGE_VAL};
        }
    }
    return deviations;
}

} // namespace

void readFloats(const Source& source, std::int64_t first, std::span<float> spectra) {
    const SpectrumLayout& layout = source.info().layout;
    if (layout.type == SampleType::float32) {
        source.read(first, std::as_writable_bytes(spectra));
        return;
    }
    const std::size_t piece = (std::size_t{1} << 22) / layout.bytes() * layout.bytes();
    std::vector<std::uint8_t> bytes;
    for (std::size_t at = 0; at < spectra.size(); at += piece) {
        bytes.resize(std::min(piece, spectra.size() - at));
        source.read(first + static_cast<std::int64_t>(at / layout.bytes()),
                    std::as_writable_bytes(std::span(bytes)));
        std::ranges::copy(bytes, &spectra[at]);
    }
}

std::vector<std::uint8_t> lostAmong(std::span<const float> spectra, int channels) {
    std::vector<std::uint8_t> lost(spectra.size() / channels);
    markLost({SampleType::float32, channels}, std::as_bytes(spectra).data(),
             static_cast<int>(lost.size()), lost.data());
    return lost;
}

std::vector<float> measureNoise(const Source& source) {
    const SourceInfo& info = source.info();
    const int channels = info.layout.channels;
    // Few channels need more stretches, since their errors do not average out.
    const std::int64_t length = std::min<std::int64_t>(256, info.samples);
    const std::int64_t stretches = std::min<std::int64_t>(
        std::clamp(4096 / channels, 11, 255), info.samples / std::max<std::int64_t>(length, 1));
    std::vector<float> spectra(length * channels);
    std::vector<std::vector<float>> found(channels);
    for (std::int64_t stretch = 0; stretch < stretches; ++stretch) {
        readFloats(source, (info.samples - length) * (2 * stretch + 1) / (2 * stretches), spectra);
        const std::vector<double> deviations = clippedDeviations(spectra, channels);
        for (int i = 0; i < channels; ++i) {
            if (deviations[i] > 0) {
                found[info.layout.placeOf(i)].push_back(static_cast<float>(deviations[i]));
            }
        }
    }
    std::vector<float> noise(channels);
    for (int channel = 0; channel < channels; ++channel) {
        if (std::vector<float>& all = found[channel]; !all.empty()) {
            std::ranges::sort(all);
            noise[channel] = (all[(all.size() - 1) / 2] + all[all.size() / 2]) / 2;
        }
    }
    for (const int channel : info.deadChannels) {
        noise[channel] = 0;
    }
    return noise;
}

} // namespace cw::burst
