#include "core/sar/refocus/history.hpp"

#include <algorithm>
#include <numeric>

namespace cw::sar {
namespace {

using Wide = std::complex<double>;

/// Noise alone has an amplitude whose relative variance is 0.27.
constexpr double steadyVariance = 0.1;

/// The mean of the values within `reach` of each.
std::vector<double> smoothed(std::span<const double> values, std::size_t reach) {
    std::vector<double> sums(values.size() + 1);
    std::partial_sum(values.begin(), values.end(), sums.begin() + 1);
    std::vector<double> means(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
        const std::size_t first = i - std::min(i, reach);
        const std::size_t end = std::min(i + reach + 1, values.size());
        means[i] = (sums[end] - sums[first]) / static_cast<double>(end - first);
    }
    return means;
}

/// Of the values followed by their mirror image, which has no step at its ends.
AlignedVector<Complex> mirroredSpectrum(std::span<const double> values, const Fft& forward) {
    AlignedVector<Complex> mirrored(2 * values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
        mirrored[i] = mirrored[mirrored.size() - 1 - i] = static_cast<float>(values[i]);
    }
    AlignedVector<Complex> spectrum(mirrored.size());
    forward(mirrored, spectrum);
    return spectrum;
}

/// Over the first half of a spectrum. Each value is the mean of a few neighbours.
std::vector<double> localPower(const AlignedVector<Complex>& spectrum) {
    constexpr std::size_t reach = 3;
    const std::size_t half = spectrum.size() / 2;
    std::vector<double> power(half);
    for (std::size_t k = 0; k < half; ++k) {
        for (std::size_t i = k - std::min(k, reach); i <= std::min(k + reach, half - 1); ++i) {
            power[k] += powerOf(spectrum[i]);
        }
    }
    return power;
}

/// The polynomial of a low order that fits best.
Phases slowPart(std::span<const double> values) {
    const std::size_t count = values.size();
    const auto inner = [](std::span<const double> a, std::span<const double> b) {
        return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
    };
    Phases fit(count);
    // Gram's polynomials, which are orthogonal over evenly spaced points.
    Phases before(count);
    Phases now(count, 1);
    for (std::size_t order = 0; order <= std::min<std::size_t>(12, count / 8); ++order) {
        const double share = inner(values, now) / inner(now, now);
        const double back = order > 0 ? inner(now, now) / inner(before, before) : 0;
        for (std::size_t i = 0; i < count; ++i) {
            const double x = (2 * static_cast<double>(i) + 1) / static_cast<double>(count) - 1;
            fit[i] += share * now[i];
            before[i] = x * now[i] - back * before[i];
        }
        std::swap(before, now);
    }
    return fit;
}

/// In bins, and between them.
double peakOf(const AlignedVector<Complex>& spectrum) {
    const std::size_t size = spectrum.size();
    std::size_t peak = 0;
    float most = 0;
    for (std::size_t k = 0; k < size; ++k) {
        if (const float power =
                spectrum[k].real() * spectrum[k].real() + spectrum[k].imag() * spectrum[k].imag();
            power > most) {
            most = power;
            peak = k;
        }
    }
    const double before = std::abs(spectrum[(peak > 0 ? peak : size) - 1]);
    const double after = std::abs(spectrum[peak + 1 < size ? peak + 1 : 0]);
    const double bend = 2 * std::abs(spectrum[peak]) - before - after;
    return static_cast<double>(peak) + (bend > 0 ? (after - before) / (2 * bend) : 0);
}

} // namespace

History phasorsOf(std::span<const double> phases, double sign) {
    History phasors;
    phasors.reserve(phases.size());
    for (const double phase : phases) {
        phasors.emplace_back(std::polar(1.0, sign * phase));
    }
    return phasors;
}

void multiply(std::span<Complex> history, std::span<const Complex> factors) {
    std::ranges::transform(history, factors, history.begin(), std::multiplies());
}

void spin(std::span<Complex> history, double rate) {
    const Wide step = std::polar(1.0, rate);
    Wide turn = std::polar(1.0, rate * pulseOffset(0, history.size()));
    for (Complex& value : history) {
        value *= Complex(turn);
        turn *= step;
    }
}

Complex meanOf(std::span<const Complex> history) {
    Wide sum;
    for (const Complex value : history) {
        sum += value;
    }
    return Complex(sum / static_cast<double>(history.size()));
}

double rmsOf(std::span<const double> phases) {
    const double squares = std::transform_reduce(phases.begin(), phases.end(), phases.begin(), 0.0);
    return phases.empty() ? 0 : std::sqrt(squares / static_cast<double>(phases.size()));
}

Doppler::Doppler(std::size_t pulses)
    : size_(fastFftSize(2 * pulses)), forward_(size_, FftSign::forward),
      inverse_(size_, FftSign::inverse) {}

AlignedVector<Complex> Doppler::spectrumOf(std::span<const Complex> history) const {
    AlignedVector<Complex> padded(size_);
    std::ranges::copy(history, padded.begin());
    AlignedVector<Complex> spectrum(size_);
    forward_(padded, spectrum);
    return spectrum;
}

Tone Doppler::strongest(std::span<const Complex> history) const {
    const double bin = peakOf(spectrumOf(history));
    Tone tone{std::remainder(twoPi * bin / static_cast<double>(size_), twoPi), {}};
    History still(history.begin(), history.end());
    spin(still, -tone.rate);
    // One step of Newton's method mends what the parabola through three bins leaves.
    const Wide mean = meanOf(still);
    double slope = 0;
    double bend = 0;
    for (std::size_t q = 0; q < still.size(); ++q) {
        const double offset = static_cast<double>(q) - 0.5 * static_cast<double>(still.size() - 1);
        const Wide turned = Wide(still[q]) * std::conj(mean);
        slope += offset * turned.imag();
        bend += offset * offset * turned.real();
    }
    if (std::abs(slope) * static_cast<double>(still.size()) < bend) {
        tone.rate += slope / bend;
        spin(still, -slope / bend);
    }
    tone.value = meanOf(still);
    return tone;
}

void Doppler::isolate(std::span<Complex> history, std::size_t cells) const {
    const AlignedVector<Complex> spectrum = spectrumOf(history);
    const double peak = peakOf(spectrum);
    const auto size = static_cast<double>(size_);
    if (cells < history.size()) {
        const double reach =
            0.5 * size * static_cast<double>(cells) / static_cast<double>(history.size());
        AlignedVector<Complex> kept(size_);
        const auto last = static_cast<std::ptrdiff_t>(std::floor(peak + reach));
        for (auto k = static_cast<std::ptrdiff_t>(std::ceil(peak - reach)); k <= last; ++k) {
            // The outer third slopes, so that the history does not ring.
            const double gain =
                std::min(1.0, 3 - 3 * std::abs(static_cast<double>(k) - peak) / reach);
            const auto bin = static_cast<std::size_t>(wrap(k, std::ssize(kept)));
            kept[bin] = spectrum[bin] * static_cast<float>(gain / size);
        }
        AlignedVector<Complex> filtered(size_);
        inverse_(kept, filtered);
        std::copy_n(filtered.begin(), history.size(), history.begin());
    }
    spin(history, -twoPi * peak / size);
}

Steadiness::Steadiness(std::span<const Complex> history) : ripple(history.size()) {
    std::ranges::transform(history, ripple.begin(),
                           [](Complex v) { return std::sqrt(powerOf(v)); });
    envelope = smoothed(ripple, std::max<std::size_t>(history.size() / 10, 4));
    const double peak = std::ranges::max(envelope);
    if (!(peak > 0)) {
        return;
    }
    double rippling = 0;
    double steady = 0;
    for (std::size_t q = 0; q < ripple.size(); ++q) {
        envelope[q] /= peak;
        const double excess = ripple[q] / peak - envelope[q];
        rippling += excess * excess;
        steady += envelope[q] * envelope[q];
        ripple[q] = excess / std::max(envelope[q], 0.1);
    }
    variance = rippling / steady;
}

bool Steadiness::isSteady(std::size_t cells) const {
    // Few values are often steady by chance.
    return variance < steadyVariance * std::min(1.0, static_cast<double>(cells) / 150);
}

Phases Steadiness::denoised(std::span<const double> phases) const {
    const std::size_t size = 2 * phases.size();
    const Fft forward(size, FftSign::forward);
    // The steep ends of a large error would leak over the whole spectrum.
    Phases kept = rmsOf(phases) > 1 ? slowPart(phases) : Phases(phases.size());
    Phases rest(phases.size());
    std::ranges::transform(phases, kept, rest.begin(), std::minus());
    AlignedVector<Complex> spectrum = mirroredSpectrum(rest, forward);
    const std::vector<double> signal = localPower(spectrum);
    const std::vector<double> noise = localPower(mirroredSpectrum(ripple, forward));
    for (std::size_t k = 1; k < phases.size(); ++k) {
        // Sharper than Wiener's gain, since both powers come from few bins.
        const double doubt = signal[k] > 2 * noise[k] ? 2 * noise[k] / signal[k] : 1;
        const auto gain = static_cast<float>(1 - doubt * doubt);
        spectrum[k] *= gain;
        spectrum[size - k] *= gain;
    }
    AlignedVector<Complex> mirrored(size);
    Fft(size, FftSign::inverse)(spectrum, mirrored);
    for (std::size_t q = 0; q < kept.size(); ++q) {
        kept[q] += mirrored[q].real() / static_cast<double>(size);
    }
    return kept;
}

} // namespace cw::sar
