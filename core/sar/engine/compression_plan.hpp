#pragma once

// Range compression turns a pulse's spectrum into a profile fine enough for linear interpolation:
// a matched filter, an FFT little longer than the spectrum, and then upsampling of only the
// delays that the image covers.

#include "core/geometry/box.hpp"
#include "core/sar/engine/tiling.hpp"
#include "core/sar/focus_settings.hpp"
#include "core/signal/nufft_kernel.hpp"

namespace cw::sar {

inline constexpr int profileTaps = 8;
/// A small image may hold nothing but the far sidelobes of targets outside it, which cancel more
/// than their errors do. It is also cheap, so it is formed with accuracy in hand.
inline constexpr std::size_t smallImagePixels = 10'000;

/// Where a look's profile comes from.
struct ProfileSource {
    int row = 0; ///< of the block's samples
    int transmitter = 0;
    /// The FFT's output that the upsampler reads first.
    int firstCoarse = 0;
    float weight = 1;
};

/// The looks of a block, as [pair][pulse], with pair = receiver * transmitters + transmitter.
struct LookBlock {
    std::vector<Look> looks;
    std::vector<ProfileSource> sources;
};

/// How finely profiles are sampled, and what they cover.
struct Sampling {
    double oversampling = 1;
    int taps = profileTaps;
    /// How often the kernel of so many taps is applied before a pixel has its value.
    int passes = 1;
    /// Of the upsampler, which linear interpolation follows. With 1, profiles are rows.
    int factor = 1;
    Box image;
    /// Metres of path before and after the image.
    double margin = 0;
};

int fftSizeFor(std::size_t frequencies, double oversampling);
/// For backprojection by tiles. Throws InputError for an image that reaches past the horizon.
Sampling profileSampling(const ImageGrid& grid);

class CompressionPlan {
public:
    CompressionPlan(const Collection& collection, const FocusSettings& settings,
                    const Sampling& sampling);

    [[nodiscard]] LookBlock block(PulseBlock pulses) const;
    /// The part of a unit point's final value that the pulses before this one give.
    [[nodiscard]] double shareBefore(std::size_t pulse) const;
    /// The part of it that one pair with this transmitter gives.
    [[nodiscard]] double shareOfPair(std::size_t transmitter) const {
        return pairShares_[transmitter];
    }

    int frequencies = 0;
    int fftSize = 0;
    /// Frequency k enters the FFT at (k - centerIndex) mod fftSize.
    int centerIndex = 0;
    /// [transmitter][frequency]: the matched filter with the window, the image's scale, and the
    /// inverse of both interpolators' responses.
    std::vector<Complex> filter;
    Upsampler upsampler;
    /// The upsampler makes `factor` bins from each of this many samples. A row has as many bins.
    int coarseCount = 0;
    ProfileLayout layout;
    /// Whether a profile covers all delays, and so repeats.
    bool wraps = false;

private:
    void designFilter(const NufftKernel& kernel, const FocusSettings& settings);
    [[nodiscard]] Distances pathsOverImage(const Look& look) const;

    const Collection* collection_;
    const FocusSettings* settings_;
    Sampling sampling_;
    PulseBlock pulses_;
    std::vector<std::size_t> pairs_;
    /// From the first pulse that is focused.
    std::vector<double> pulseWeights_;
    std::vector<double> pairShares_;
};

} // namespace cw::sar
