#pragma once

// What a back end does for cut-outs. Pointers are device memory.

#include "core/burst/detection/cutout.hpp"

namespace cw::burst {

struct GatherBlock {
    ChannelRows rows;
    int samples = 0;
    int channels = 0;
    /// Each channel's delay at a dispersion measure of 1, in samples.
    const double* delays = nullptr;
};

/// A sweep is rounded here alone, so that every back end takes the same samples.
CW_INLINE std::int64_t wholeDelay(double dm, double unitDelay) {
    return static_cast<std::int64_t>(std::rint(dm * unitDelay));
}

/// One cut-out's part in a block.
struct GatherJob {
    /// Its `first` counts from the block's beginning.
    CutoutRequest request;
    int rows = 0;
    float* sums = nullptr;
    float* counts = nullptr;

    /// The sample of the block at which a channel's first column begins.
    [[nodiscard]] CW_INLINE std::int64_t origin(const GatherBlock& block, int channel) const {
        return request.first + wholeDelay(request.dm, block.delays[channel]);
    }

    [[nodiscard]] CW_INLINE int endChannel(const GatherBlock& block, int row) const {
        const int end = (row + 1) * request.channelsPerRow;
        return end < block.channels ? end : block.channels;
    }

    /// What the block holds of a row, in samples from the beginning of its first column.
    [[nodiscard]] CW_INLINE SampleRange touched(const GatherBlock& block, int row) const {
        const std::int64_t top = origin(block, row * request.channelsPerRow);
        const std::int64_t bottom = origin(block, endChannel(block, row) - 1);
        const std::int64_t first = -(top > bottom ? top : bottom);
        const std::int64_t end = block.samples - (top < bottom ? top : bottom);
        const std::int64_t length = std::int64_t{request.columns} * request.samplesPerColumn;
        return {first > 0 ? first : 0, end < length ? end : length};
    }
};

class GatherKernel {
public:
    virtual ~GatherKernel() = default;

    virtual void clear(float* cells, std::size_t count) = 0;
    /// Adds the block's samples to the sums, and counts those that are not 0. The jobs are in host
    /// memory, and no two share their cells.
    virtual void add(const GatherBlock& block, std::span<const GatherJob> jobs) = 0;
};

} // namespace cw::burst
