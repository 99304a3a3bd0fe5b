#pragma once

// What a back end does to turn beamlets into the powers of fine channels.

#include "core/base/numbers.hpp"

#include <cstddef>
#include <span>
#include <vector>

namespace cw::burst::rsp {

/// The longest transform that stays in registers. More fine channels take several passes, each of
/// which folds a frame to this length and gets every so-manieth channel.
inline constexpr int longestPass = 16;
inline constexpr int mostFineChannels = 256;
/// A lane's columns are padded to a multiple of this.
inline constexpr int columnGroup = 16;

/// Neighbouring beamlets of one lane.
struct LaneColumns {
    int beamlets = 0;
    /// In bytes.
    int toNextBeamlet = 0;
    int firstColumn = 0;
};

/// A frame is `fine` samples, and a spectrum sums the power of `average` frames.
struct PowerShape {
    int bits = 8;
    int fine = 1;
    int average = 1;
    int spectra = 0;
    int columns = 0;

    [[nodiscard]] CW_HOST_DEVICE int passLength() const {
        return fine < longestPass ? fine : longestPass;
    }
    [[nodiscard]] CW_HOST_DEVICE int passes() const { return fine / passLength(); }
    [[nodiscard]] CW_HOST_DEVICE std::ptrdiff_t hop() const {
        return std::ptrdiff_t{fine} * average;
    }
    [[nodiscard]] CW_HOST_DEVICE std::ptrdiff_t samples() const { return hop() * spectra; }
    /// Powers are [spectrum][pass][bin][column].
    [[nodiscard]] CW_HOST_DEVICE std::ptrdiff_t placeOf(int spectrum, int pass, int bin) const {
        return (std::ptrdiff_t{spectrum} * fine + std::ptrdiff_t{pass} * passLength() + bin) *
               columns;
    }
};

struct PowerPlan {
    PowerShape shape;
    std::vector<LaneColumns> lanes{};
    /// [pass][sample of a frame]{re, im}: exp(-j 2 pi sample (pass + 1/2) / fine). So a bin is
    /// centred on (pass + passes x bin + 1/2) / fine cycles a sample, and none straddles the edge
    /// of the beamlet.
    std::vector<float> weights{};
};

class PowerKernel {
public:
    virtual ~PowerKernel() = default;

    /// `rows` is [lane][sample], on the host. Each points to the lane's first beamlet in device
    /// memory, after at least 4 readable bytes, or is null if it was lost. `powers` is device
    /// memory, and gets the sums over both polarizations.
    virtual void sum(std::span<const std::byte* const> rows, float* powers) = 0;
};

} // namespace cw::burst::rsp
