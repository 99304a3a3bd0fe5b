#include "core/signal/analysis/ambiguity.hpp"

#include "core/signal/analysis/profile.hpp"
#include "core/signal/chirp_z.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <numeric>
#include <optional>

namespace cw {
namespace {

/// The points that a surface may transform in all. It is enough for every Doppler shift of a pulse
/// with a time-bandwidth product of 2000.
constexpr std::size_t budget = 1 << 25;

/// Powers on a grid with an odd number of cells a side. The function is the same at opposite
/// places, so only half of them need be filled.
class PowerGrid {
public:
    PowerGrid(double delayStep, std::size_t halfWidth, double dopplerStep, std::size_t halfHeight)
        : delay_(Axis::around(0, delayStep, 2 * halfWidth + 1)),
          doppler_(Axis::around(0, dopplerStep, 2 * halfHeight + 1)),
          power_(delay_.count * doppler_.count) {}

    [[nodiscard]] const Axis& delay() const { return delay_; }
    [[nodiscard]] const Axis& doppler() const { return doppler_; }
    std::span<float> row(std::size_t index) {
        return {&power_[index * delay_.count], delay_.count};
    }

    [[nodiscard]] std::shared_ptr<const Raster> raster() const {
        std::vector<Complex> values(power_.size());
        for (std::size_t i = 0; i < values.size(); ++i) {
            values[i] = std::sqrt(std::max(power_[i], power_[values.size() - 1 - i]));
        }
        return std::make_shared<HostRaster>(RasterInfo{"Ambiguity",
                                                       {"Delay", "s", delay_},
                                                       {"Doppler shift", "Hz", doppler_},
                                                       "the peak",
                                                       {},
                                                       false},
                                            std::move(values));
    }

private:
    Axis delay_;
    Axis doppler_;
    std::vector<float> power_;
};

/// For each shift in bins, the overlap of the spectrum's magnitude with itself. No delay at that
/// shift has a higher amplitude.
std::vector<float> ceilings(const Pulse& pulse) {
    const std::size_t size = fastFftSize(2 * pulse.bins());
    AlignedVector<Complex> values(size);
    AlignedVector<Complex> transform(size);
    std::ranges::transform(*pulse.spectrum, values.begin(),
                           [](Complex value) { return std::sqrt(std::norm(value)); });
    const Fft fft(size, FftSign::forward);
    fft(values, transform);
    for (Complex& value : transform) {
        value = std::norm(value);
    }
    fft(transform, values);
    std::vector<float> overlaps(pulse.bins());
    std::ranges::transform(std::span(values).first(overlaps.size()), overlaps.begin(),
                           [](Complex value) { return value.real(); });
    return overlaps;
}

/// Correlates a pulse with shifted copies of itself, and keeps its plan and memory between them.
class Correlator {
public:
    /// Raises each cell of `row` to the highest power in its stretch of `delay`.
    void pool(const Pulse& pulse, std::size_t shift, std::size_t size, const Axis& delay,
              std::span<float> row) {
        if (!fft_ || size != terms_.size()) {
            fft_.emplace(size, FftSign::inverse);
            terms_.resize(size);
            output_.resize(size);
        }
        const std::vector<Complex>& spectrum = *pulse.spectrum;
        const std::size_t overlap = pulse.bins() - shift;
        for (std::size_t k = 0; k < overlap; ++k) {
            terms_[k] = spectrum[k] * std::conj(spectrum[k + shift]);
        }
        std::ranges::fill(std::span(terms_).subspan(overlap), Complex());
        (*fft_)(terms_, output_);
        const auto samples = static_cast<std::ptrdiff_t>(size);
        const auto edge = [&](std::size_t column) {
            const double start = (delay.at(column) - delay.step / 2) / pulse.period();
            return static_cast<std::ptrdiff_t>(std::ceil(start * static_cast<double>(size)));
        };
        for (std::size_t column = 0; column < delay.count; ++column) {
            float highest = row[column];
            for (std::ptrdiff_t i = edge(column), end = edge(column + 1); i < end; ++i) {
                highest = std::max(highest, std::norm(output_[i < 0 ? i + samples : i]));
            }
            row[column] = highest;
        }
    }

private:
    std::optional<Fft> fft_;
    AlignedVector<Complex> terms_;
    AlignedVector<Complex> output_;
};

double dopplerReach(const Pulse& pulse) {
    return std::min(pulse.waveform.usableBandwidth(), 1.25 * pulse.occupiedBandwidth());
}

/// The product of two envelopes fills twice the band.
std::size_t productSize(const Pulse& pulse) {
    return fastFftSize(2 * pulse.bins());
}

/// The ambiguity at a lag of whole samples and at small shifts, from every `stride`th sample. The
/// phase hardly turns within a block, so each block is summed first.
std::vector<Complex> slowShifts(const Envelope& envelope, std::size_t lag, std::size_t stride,
                                const Axis& doppler) {
    const std::span<const Complex> s = envelope.values;
    const std::size_t block = stride * divideUp<std::size_t>(s.size() / stride, 4096);
    std::vector<Complex> sums(divideUp(s.size(), block));
    for (std::size_t b = 0; b < sums.size(); ++b) {
        for (std::size_t i = lag + b * block; i < std::min(lag + (b + 1) * block, s.size());
             i += stride) {
            sums[b] += s[i] * std::conj(s[i - lag]);
        }
    }
    return chirpZ(sums, {0, -envelope.time.step * static_cast<double>(block), sums.size()},
                  doppler);
}

} // namespace

std::shared_ptr<const Raster> ambiguityOf(const Pulse& pulse, const std::stop_token& stop) {
    const std::size_t bins = pulse.bins();
    const std::size_t half = std::clamp<std::size_t>(budget / 2 / bins, 64, 256);
    const std::size_t shifts =
        std::min(bins - 1, static_cast<std::size_t>(dopplerReach(pulse) * pulse.period()) + 1);
    const std::size_t perRow = divideUp(shifts, half) | 1U;
    PowerGrid surface(pulse.reach() / (static_cast<double>(half) + 0.5), half,
                      static_cast<double>(perRow) * pulse.frequency.step, shifts / perRow);
    const auto fewest = static_cast<std::size_t>(2 * pulse.period() / surface.delay().step);
    const auto sizeAt = [&](std::size_t shift) {
        return fastFftSize(std::max(fewest, (bins > 1 << 15 ? 2 : 4) * (bins - shift)));
    };
    // Past the budget, a row takes the shifts at which the highest peaks can be.
    const std::size_t afforded = std::max<std::size_t>(budget / half / sizeAt(bins / 2), 1);
    const std::vector<float> ceiling = ceilings(pulse);
    const std::size_t middle = surface.doppler().count / 2;
    tbb::enumerable_thread_specific<Correlator> correlators;
    tbb::parallel_for(std::size_t{0}, middle + 1, [&](std::size_t row) {
        const std::size_t first = row == 0 ? 0 : row * perRow - perRow / 2;
        std::vector<std::size_t> chosen(std::min(row * perRow + perRow / 2 + 1, bins) - first);
        std::iota(chosen.begin(), chosen.end(), first);
        const auto taken = std::span(chosen).first(std::min(afforded, chosen.size()));
        std::ranges::partial_sort(chosen, chosen.begin() + std::ssize(taken), std::greater(),
                                  [&](std::size_t shift) { return ceiling[shift]; });
        for (const std::size_t shift : taken) {
            stopIfAsked(stop);
            correlators.local().pool(pulse, shift, sizeAt(first), surface.delay(),
                                     surface.row(middle + row));
        }
    });
    return surface.raster();
}

std::shared_ptr<const Raster> ambiguityNearPeak(const Pulse& pulse, const std::stop_token& stop) {
    constexpr double cells = 12;
    constexpr std::size_t halfHeight = 120;
    const double reach = std::min(pulse.reach(), cells / pulse.equivalentBandwidth());
    const double wanted = reach / (pulse.bins() > 1 << 17 ? 48 : double{halfHeight});
    const std::size_t size = std::max(
        productSize(pulse), fastFftSize(static_cast<std::size_t>(pulse.period() / wanted)));
    const Envelope envelope(pulse, size);
    const auto lag = static_cast<std::size_t>(std::max(1.0, wanted / envelope.time.step));
    const double delayStep = envelope.time.step * static_cast<double>(lag);
    const auto half = static_cast<std::size_t>(reach / delayStep);
    const double doppler =
        std::min(pulse.waveform.usableBandwidth(), cells / pulse.waveform.duration());
    PowerGrid surface(delayStep, half, doppler / halfHeight, halfHeight);
    const std::size_t stride = size / productSize(pulse);
    const float scale = static_cast<float>(stride) / static_cast<float>(size);
    tbb::parallel_for(std::size_t{0}, half + 1, [&](std::size_t column) {
        stopIfAsked(stop);
        const std::vector<Complex> sums =
            slowShifts(envelope, column * lag, stride, surface.doppler());
        for (std::size_t row = 0; row < sums.size(); ++row) {
            surface.row(row)[half + column] = std::norm(scale * sums[row]);
        }
    });
    return surface.raster();
}

Curve cutAlongDelay(const Pulse& pulse, double doppler) {
    const Axis& frequency = pulse.frequency;
    const double missed = std::round(std::abs(doppler) / frequency.step);
    if (missed >= static_cast<double>(pulse.bins())) {
        return {};
    }
    const std::size_t count = pulse.bins() - static_cast<std::size_t>(missed);
    const std::size_t first = doppler > 0 ? pulse.bins() - count : 0;
    std::vector<Complex> terms = *pulse.spectrum;
    float scale = 1;
    if (doppler != 0) {
        const std::size_t size = fastFftSize(pulse.bins() + pulse.bins() / 8);
        const Envelope envelope(pulse, size);
        terms = chirpZ(envelope.values, envelope.time,
                       {frequency.at(first) - doppler, frequency.step, count});
        scale /= static_cast<float>(size);
    }
    for (std::size_t k = 0; k < count; ++k) {
        terms[k] *= scale * std::conj((*pulse.spectrum)[first + k]);
    }
    return Profile(terms, frequency.step, pulse.reach()).curve("Along delay");
}

Curve cutAlongDoppler(const Pulse& pulse, double delay) {
    if (std::abs(delay) > pulse.reach()) {
        return {};
    }
    const std::size_t size = productSize(pulse);
    const Envelope envelope(pulse, size);
    std::vector<Complex> terms = delay == 0 ? envelope.values : Envelope(pulse, size, delay).values;
    for (std::size_t i = 0; i < terms.size(); ++i) {
        terms[i] = envelope.values[i] * std::conj(terms[i]) / static_cast<float>(size);
    }
    return Profile(terms, envelope.time.step, pulse.waveform.usableBandwidth())
        .curve("Along Doppler");
}

} // namespace cw
