#include "core/signal/chirp_z.hpp"

#include "core/signal/fft.hpp"

namespace cw {

// As a convolution (Bluestein), since i k = (i² + k² - (k - i)²) / 2.
std::vector<Complex> chirpZ(std::span<const Complex> samples, const Axis& t, const Axis& f) {
    const auto chirp = [rate = t.step * f.step / 2](std::size_t n) {
        return rate * static_cast<double>(n * n);
    };
    const std::size_t size = fastFftSize(t.count + f.count);
    AlignedVector<Complex> signal(size);
    AlignedVector<Complex> kernel(size);
    for (std::size_t i = 0; i < t.count; ++i) {
        signal[i] = samples[i] * phasor(-f.start * t.at(i) - chirp(i));
        kernel[(size - i) % size] = phasor(chirp(i));
    }
    for (std::size_t k = 0; k < f.count; ++k) {
        kernel[k] = phasor(chirp(k));
    }
    const Fft forward(size, FftSign::forward);
    AlignedVector<Complex> product(size);
    forward(signal, product);
    forward(kernel, signal);
    for (std::size_t i = 0; i < size; ++i) {
        product[i] *= signal[i] / static_cast<float>(size);
    }
    Fft(size, FftSign::inverse)(product, signal);
    std::vector<Complex> sums(f.count);
    for (std::size_t k = 0; k < f.count; ++k) {
        sums[k] = signal[k] * phasor(-static_cast<double>(k) * f.step * t.start - chirp(k));
    }
    return sums;
}

} // namespace cw
