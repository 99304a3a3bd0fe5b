#include "core/signal/sampled_pulse.hpp"

#include "core/base/error.hpp"
#include "core/signal/fft.hpp"

#include <fmt/format.h>

#include <bit>

namespace cw {
namespace {

EnergySpread spreadOf(const std::vector<Complex>& samples) {
    const std::size_t size = std::bit_ceil(std::max<std::size_t>(samples.size(), 1 << 14));
    AlignedVector<Complex> padded(size);
    // Alternating signs move 0 Hz to the middle of the transform.
    for (std::size_t i = 0; i < samples.size(); ++i) {
        padded[i] = i % 2 == 0 ? samples[i] : -samples[i];
    }
    AlignedVector<Complex> spectrum(size);
    Fft(size, FftSign::forward)(padded, spectrum);
    return {spectrum, Axis::around(0, 1 / static_cast<double>(size), size)};
}

} // namespace

SampledPulse::SampledPulse(std::vector<Complex> samples, std::optional<double> statedRate)
    : samples_(std::move(samples)), statedRate_(statedRate) {
    double peak = 0;
    for (std::size_t i = 0; i < samples_.size(); ++i) {
        if (!std::isfinite(powerOf(samples_[i]))) {
            throw InputError(fmt::format(
                "sample {} is not a number, or too large for complex64; mend it", i + 1));
        }
        peak = std::max(peak, powerOf(samples_[i]));
    }
    if (peak == 0) {
        throw InputError("has no sample other than zero; save the pulse in it");
    }
    while (samples_.back() == Complex()) {
        samples_.pop_back();
    }
    while (samples_[delay_] == Complex()) {
        ++delay_;
    }
    samples_.erase(samples_.begin(), samples_.begin() + static_cast<std::ptrdiff_t>(delay_));
    const double scale = 1 / std::sqrt(peak);
    for (Complex& sample : samples_) {
        sample = Complex(std::complex<double>(sample) * scale);
        energy_ += powerOf(sample);
    }
    spread_ = spreadOf(samples_);
}

} // namespace cw
