#pragma once

#include "core/sar/sicd/interpolator.hpp"
#include "core/sar/sicd/plan.hpp"

namespace cw::sar::sicd {

/// Turns an image into a SICD's rows, without the carrier and big-endian. It refers to its
/// arguments.
class PixelMaker {
public:
    /// Strips of a multiple of this many rows are fastest.
    static constexpr std::size_t tileSide = 64;

    PixelMaker(const Plan& plan, const Raster& image);

    /// Fills `out` with whole rows from `firstRow` on.
    void makeRows(std::size_t firstRow, std::span<Complex> out);

private:
    class Tile;

    /// Reads what lies from `least` to `most` pixels beyond the image's centre, along the rows.
    void readBand(std::ptrdiff_t least, std::ptrdiff_t most);
    /// At some pixels from the centre along the rows and columns. Zero outside the band.
    [[nodiscard]] Complex at(std::ptrdiff_t u, std::ptrdiff_t v) const;

    const Plan* plan_;
    const Raster* image_;
    /// For rows and for columns, if the plan resamples.
    std::vector<Interpolator> interpolators_;
    PixelRect rect_;
    std::vector<Complex> band_;
};

} // namespace cw::sar::sicd
