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

class CompressionPlan {
public:
    CompressionPlan(const Collection& collection, const FocusSettings& settings);

    [[nodiscard]] LookBlock block(PulseBlock pulses) const;
    /// The part of a unit point's final value that the first `pulses` give.
    [[nodiscard]] double shareOfPulses(std::size_t pulses) const;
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
    /// The upsampler makes `factor` bins from each of this many samples.
    int coarseCount = 0;
    ProfileLayout layout;

private:
    void designFilter(const NufftKernel& kernel, Taper window);
    [[nodiscard]] Distances pathsOverImage(const Look& look) const;
    [[nodiscard]] Look look(std::size_t pair, std::size_t pulse) const;

    const Collection* collection_;
    std::optional<std::size_t> onlyTransmitter_;
    std::vector<double> pulseWeights_;
    std::vector<double> pairShares_;
    Box image_;
};

} // namespace cw::sar
