#pragma once

// What happens to each sample of a vector on its way from or to a CPHD file.

#include "core/base/axis.hpp"
#include "core/io/sample_format.hpp"

#include <vector>

namespace cw::sar::cphd {

/// Converts CI2, CI4 or CF8, and scales the real and the imaginary parts by those of `gains`.
/// False if a result is not finite.
[[nodiscard]] bool decode(const SampleFormat& format, const char* stored, Complex gains,
                          std::span<Complex> samples);
/// To CF8, in place.
void encode(std::span<Complex> samples);

/// products[k] = samples[k] filter[k]
void applyFilter(const Complex* samples, const Complex* filter, std::span<Complex> products);
/// Multiplies by exp(j 2 pi f seconds), which makes the reference delay that much longer.
void advance(std::span<Complex> samples, const Axis& frequency, double seconds);

/// Interpolates a spectrum with a Kaiser-windowed sinc.
class Resampler {
public:
    /// For echoes that fill this share of the delays that the samples tell apart, around zero.
    explicit Resampler(double fill);

    /// A sample's effect ends within this many samples of it.
    [[nodiscard]] std::size_t reach() const { return taps_ / 2; }
    /// Zeros that must lie either side of the input.
    [[nodiscard]] std::size_t padding() const { return taps_ + 1; }
    /// `places` count the input's samples, and lie within its reach.
    void operator()(const Complex* in, const Axis& places, Complex* out) const;

private:
    std::size_t taps_;
    /// [fraction of a sample][tap][real, imaginary]
    std::vector<float> weights_;
};

} // namespace cw::sar::cphd
