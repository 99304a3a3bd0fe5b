#pragma once

// Cut-outs: dedispersed and binned pieces of the cleaned data. Refinement measures them, and every
// spectrogram is one.

#include "core/base/backend.hpp"
#include "core/burst/band.hpp"
#include "core/burst/channel_rows.hpp"

namespace cw::burst {

/// Column j of channel c sums `samplesPerColumn` samples from
/// `first + j * samplesPerColumn + band.delay(dm, c)` on, with the delay rounded to a sample.
struct CutoutRequest {
    double dm = 0;
    /// At channel 0. A cut-out may reach past either end of the data.
    std::int64_t first = 0;
    int columns = 0;
    int samplesPerColumn = 1;
    /// Row 0 begins with channel 0. The last row may hold fewer.
    int channelsPerRow = 1;

    [[nodiscard]] int rows(const Band& band) const;
    /// What it takes, on a back end or on the host.
    [[nodiscard]] std::size_t bytes(const Band& band) const;

    bool operator==(const CutoutRequest&) const = default;
};

/// From `first` to before `end`.
struct SampleRange {
    std::int64_t first = 0;
    std::int64_t end = 0;
};

/// The samples that any channel of a cut-out touches, whether they exist or not.
SampleRange samplesOf(const CutoutRequest& request, const Band& band);

/// A sum of `count` cleaned samples in deviations of its noise. It is 0 where there are no data.
CW_INLINE float inNoiseUnits(float sum, float count) {
    return count > 0 ? sum / std::sqrt(count) : 0;
}

/// In host memory, as [row][column].
struct Cutout {
    CutoutRequest request;
    int rows = 0;
    std::vector<float> sums{};
    /// The samples in each sum that were neither masked nor missing. That is its noise's variance,
    /// if the cleaning did not make up for masks.
    std::vector<float> counts{};

    /// In deviations of the noise.
    [[nodiscard]] float at(int row, int column) const {
        const std::size_t cell = static_cast<std::size_t>(row) * request.columns + column;
        return inNoiseUnits(sums[cell], counts[cell]);
    }
};

/// The same in a back end's memory. Copies share their cells.
struct OpenCutout {
    CutoutRequest request;
    int rows = 0;
    /// All sums, and then all counts.
    Buffer<float> cells{};

    [[nodiscard]] float* sums() const { return cells.data(); }
    [[nodiscard]] float* counts() const { return cells.data() + cells.size() / 2; }
};

class GatherKernel;

/// Adds blocks of cleaned samples to cut-outs. Blocks may come in any order and size.
class Gatherer {
public:
    /// The back end outlives it.
    Gatherer(const Band& band, Backend& backend);
    ~Gatherer();

    /// With no data in it yet.
    [[nodiscard]] OpenCutout open(const CutoutRequest& request);
    /// `rows` holds the source's `samples` samples from `first` on, at most `rows.pitch`. Cut-outs
    /// that they do not touch cost nothing.
    void add(std::span<const OpenCutout> cutouts, const ChannelRows& rows, std::int64_t first,
             int samples);
    /// What it holds so far.
    [[nodiscard]] Cutout fetch(const OpenCutout& cutout) const;

private:
    Band band_;
    Backend* backend_;
    Buffer<double> delays_;
    std::unique_ptr<GatherKernel> kernel_;
};

} // namespace cw::burst
