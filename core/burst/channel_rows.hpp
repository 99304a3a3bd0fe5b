#pragma once

#include "core/base/portable.hpp"
#include "core/burst/half.hpp"

#include <cstddef>

namespace cw::burst {

/// Streams move in tiles of this many samples, counted from their start, so that no result depends
/// on the size of a block.
inline constexpr int tileSamples = 2048;

/// No cleaned value is further from 0, so that sums of them stay within half precision.
inline constexpr float largestCleaned = 1000;

/// Cleaned samples in a back end's memory, as [channel][time] with the band's channel 0 first.
/// Noise has a mean of 0 and a variance of 1, and what is masked or missing is 0. Each row is a
/// ring.
struct ChannelRows {
    /// Starts on a multiple of 128 bytes.
    Half* data = nullptr;
    /// The length of a row: a multiple of tileSamples.
    int pitch = 0;
    /// Where the block begins in each row. For cleaning and gathering it is a multiple of
    /// tileSamples, so that no tile wraps.
    int start = 0;

    /// `sample` counts from the block's beginning, and is below `pitch`.
    [[nodiscard]] CW_HOST_DEVICE Half* at(int channel, int sample) const {
        const int place = start + sample;
        return data + static_cast<std::size_t>(channel) * pitch +
               (place < pitch ? place : place - pitch);
    }
};

} // namespace cw::burst
