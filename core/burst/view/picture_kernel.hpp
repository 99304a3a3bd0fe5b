#pragma once

// What a back end does for pictures, besides gathering cut-outs. Pointers are device memory.

#include "core/base/raster.hpp"
#include "core/burst/detection/cutout.hpp"

namespace cw::burst {

/// A kept sample is cut off here, short of the largest half-precision number.
inline constexpr float largestKept = 60000;

CW_INLINE float keptValue(float sum, float count) {
    return std::fmin(std::fmax(inNoiseUnits(sum, count), -largestKept), largestKept);
}

/// Some columns of a cut-out, whose rows are joined into those of a raster.
struct SpectrogramCells {
    /// At the raster's first column.
    const float* sums = nullptr;
    const float* counts = nullptr;
    int pitch = 0;

    /// The cut-out's rows from `edges[row]` to before `edges[row + 1]`, in deviations of the noise.
    [[nodiscard]] CW_INLINE float at(const int* edges, int row, int column) const {
        float sum = 0;
        float count = 0;
        for (int part = edges[row]; part < edges[row + 1]; ++part) {
            const std::size_t cell = static_cast<std::size_t>(part) * pitch + column;
            sum += sums[cell];
            count += counts[cell];
        }
        return inNoiseUnits(sum, count);
    }
};

/// For cells in host memory. `edges` begins at the raster's top row.
std::shared_ptr<const Raster> hostSpectrogram(RasterInfo info, const SpectrogramCells& cells,
                                              std::span<const int> edges);

class PictureKernel {
public:
    virtual ~PictureKernel() = default;

    /// Writes a cut-out with a row for each channel, in deviations of the noise, into `rows` from
    /// sample `first` on. It does not wrap.
    virtual void keep(const OpenCutout& cutout, const ChannelRows& rows, int first) = 0;
    /// As hostSpectrogram, but on the back end. `edges` is in host memory.
    virtual std::shared_ptr<const Raster>
    spectrogram(RasterInfo info, const SpectrogramCells& cells, std::span<const int> edges) = 0;
};

} // namespace cw::burst
