#pragma once

// A back end's share of cleaning. A cell is one channel during one segment. The back end measures
// the cells, the host decides what is to be done with each, and the back end does it.

#include "core/base/numbers.hpp"
#include "core/burst/channel_rows.hpp"
#include "core/burst/source.hpp"

#include <array>
#include <limits>

namespace cw::burst {

inline constexpr int segmentSamples = 256;
inline constexpr int tileSegments = tileSamples / segmentSamples;
inline constexpr int sliceSamples = 32;

/// Rows of tables hold a multiple of this many channels, and as many values may be read after the
/// last spectrum.
inline constexpr int channelGroup = 16;

/// What a cell holds, in the source's units. All but `peak` and `when` leave out far outliers.
enum class Measured {
    median,
    /// Above the median, so that a large level costs it no digits.
    mean,
    deviation,
    /// The root of the sum of squares between the means of its slices. On white noise, its square
    /// is the variance times one less than their number.
    swell,
    /// Above the median.
    peak,
    /// The place in the segment of a peak that stands out, or else of its brightest slices.
    when,
    /// The sum of its samples with alternating signs. Only what changes from one sample to the next
    /// has a part in it.
    flutter,
    /// Of the segment's samples.
    share,
    count
};

/// A sample x becomes (x - base) * gain - offset. It is kept if that is nearer to 0 than `limit`,
/// and its place in the segment is no nearer to `gapMiddle` than `gapReach`.
enum class Remedy { base, gain, offset, limit, gapMiddle, gapReach, count };

/// As [segment][column][channel], with the channels in the source's order.
template <class Column>
struct CellTable {
    float* values = nullptr;
    /// A multiple of channelGroup.
    int pitch = 0;

    [[nodiscard]] CW_HOST_DEVICE std::size_t size(std::int64_t segments) const {
        return static_cast<std::size_t>(segments) * static_cast<int>(Column::count) * pitch;
    }
    [[nodiscard]] CW_HOST_DEVICE float* row(std::int64_t segment, Column column) const {
        return values + size(segment) + static_cast<std::size_t>(column) * pitch;
    }
    [[nodiscard]] CellTable from(std::int64_t segment) const {
        return {values + size(segment), pitch};
    }
};

/// Whole segments of a source.
struct RawSegments {
    /// In the back end's memory.
    const std::byte* spectra = nullptr;
    /// In host memory: for each spectrum, 1 if it is missing.
    const std::uint8_t* lost = nullptr;
    int count = 0;
};

/// What is done with each spectrum.
struct SpectrumRules {
    SpectrumLayout layout;
    /// A spectrum with fewer samples left is scaled up to their noise.
    int searchedChannels = 0;
    bool zeroDm = false;
    /// Whether an impulse that the zero-DM filter cannot take out is turned down.
    bool damp = false;
    /// Whether any cell has a gap.
    bool gaps = false;
};

/// Tables are in host memory.
class Cleaner {
public:
    virtual ~Cleaner() = default;

    virtual void measure(const RawSegments& raw, const CellTable<Measured>& cells) = 0;
    /// Writes from the block's sample `first` on. The work may outlast the call, but needs the host
    /// no longer.
    virtual void apply(const RawSegments& raw, const CellTable<Remedy>& remedies,
                       const ChannelRows& rows, int first) = 0;
    /// How many samples have been kept so far.
    [[nodiscard]] virtual std::uint64_t kept() const = 0;
};

} // namespace cw::burst
