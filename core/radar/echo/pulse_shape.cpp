#include "core/radar/echo/pulse_shape.hpp"

#include "core/radar/echo/receiver_plan.hpp"
#include "core/signal/chirp_z.hpp"
#include "core/signal/fft.hpp"

#include <tbb/parallel_for.h>

namespace cw::radar {
namespace {

/// `outside` is the distance from the pulse, in samples.
double fade(double outside) {
    const double part = std::clamp(outside / (PulseShape::margin - 1), 0.0, 1.0);
    return 0.5 + 0.5 * std::cos(pi * part);
}

} // namespace

PulseShape::PulseShape(const Waveform& waveform, double sampleRate)
    : length_(waveform.duration() * sampleRate) {
    // The pulse repeats after the size, and must be out of reach of its neighbours' ringing.
    const std::size_t size = fastFftSize(std::max(4 * span(), 1024));
    const double step = 1 / static_cast<double>(size);
    frequency_ = Axis::around(0, step, size);
    Waveform baseband = waveform;
    baseband.center = 0;
    spectrum_ = baseband.spectrum(Axis::around(0, step * sampleRate, size));
}

std::vector<Complex> PulseShape::sampled(double advance) const {
    const std::size_t size = frequency_.count;
    const double shift = advance - margin - length_ / 2;
    AlignedVector<Complex> shifted(size);
    AlignedVector<Complex> period(size);
    for (std::size_t k = 0; k < size; ++k) {
        shifted[(k + size / 2) % size] = spectrum_[k] * phasor(frequency_.at(k) * shift);
    }
    Fft(size, FftSign::inverse)(shifted, period);
    std::vector<Complex> values(span());
    for (int i = 0; i < span(); ++i) {
        const double outside = std::abs(i + shift) - length_ / 2;
        values[i] =
            period[i] * static_cast<float>(fade(outside) * std::sqrt(length_) * frequency_.step);
    }
    return values;
}

std::vector<Complex> PulseShape::table() const {
    const std::size_t stride = span() + rowPadding;
    std::vector<Complex> rows((tableSteps + 1) * stride);
    tbb::parallel_for(0, tableSteps + 1, [&](int step) {
        std::ranges::copy(sampled(static_cast<double>(step) / tableSteps), &rows[step * stride]);
    });
    return rows;
}

std::vector<Complex> PulseShape::spectrum(std::size_t size) const {
    const double step = 1 / static_cast<double>(size);
    std::vector<Complex> values =
        chirpZ(sampled(0), {0, 1, static_cast<std::size_t>(span())}, Axis::around(0, step, size));
    for (Complex& value : values) {
        value *= static_cast<float>(step);
    }
    return values;
}

} // namespace cw::radar
