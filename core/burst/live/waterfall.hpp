#pragma once

#include "core/burst/view/spectrogram.hpp"

#include <mutex>

namespace cw::burst {

/// A rolling picture of a stream's latest spectra. It takes them before cleaning, which lags by
/// many tiles. Any threads may use it at once.
class Waterfall {
public:
    /// It shows at least `samples` of them.
    Waterfall(SourceInfo info, std::int64_t samples);

    /// Whole spectra, later than all before.
    void add(std::int64_t first, std::span<const float> spectra);
    /// Each row less its median, in deviations of its noise. It is 0 where nothing came.
    [[nodiscard]] std::shared_ptr<const Raster> frame(const Sightings& sightings) const;

private:
    struct Cell {
        double sum = 0;
        double count = 0;
    };

    static void normalise(std::span<const Cell> cells, Complex* values);

    SourceInfo info_;
    Subbands subbands_;
    std::size_t rows_;
    int perColumn_;
    int columns_;
    mutable std::mutex mutex_;
    /// As a raster's, but each row is a ring.
    std::vector<Cell> cells_;
    std::int64_t endColumn_ = 0;
};

} // namespace cw::burst
