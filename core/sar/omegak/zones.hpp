#pragma once

// The angles that pixels need shrink with their depth, and what a transform must be padded by grows
// with both. So the depths are cut into zones, each with transforms of its own.

#include "core/sar/omegak/scan_view.hpp"

namespace cw::sar {

/// How a zone treats u or v. The defaults are those of a line's v.
struct LateralPlan {
    /// The padded scan, in steps and in metres.
    int size = 1;
    double period = 1;
    /// Row i has the wavenumber (firstRow + i) / period. Where the steps are coarse there are more
    /// rows than `size`, which unfolds the aliased spectrum.
    int firstRow = 0;
    int rows = 1;
    /// The cells to a period, and the row whose wavenumber is taken out of them.
    int inverseSize = 1;
    int carrierRow = 0;
    Cells cells;
    /// Over tangents, or over a replica's offsets.
    Fade fade;
    /// Where a replica is sampled.
    Axis offsets{0, 0, 1};

    [[nodiscard]] Axis wavenumbers() const {
        return {firstRow / period, 1 / period, static_cast<std::size_t>(rows)};
    }
    /// What each row is multiplied by on its way to the cells.
    [[nodiscard]] std::vector<Complex> rowWeights(bool isStacked) const;
};

struct Zone {
    /// The frequencies that it takes.
    SampleRange band;
    /// Its pixels, as in Placement.
    std::array<double, 2> squaredDepths{};
    double recession = 0;
    /// Whether each depth is correlated with its own exact replica, in place of the NUFFT.
    bool isStacked = false;
    std::array<LateralPlan, 2> lateral;
    Cells depths;
    /// Without its sheet, its wavenumbers and its gains.
    Stolt stolt;

    [[nodiscard]] int rows() const { return lateral[0].rows * lateral[1].rows; }
    /// For Stolt::gains.
    [[nodiscard]] std::vector<float> depthGains() const;
};

/// No zone has many more than `mostDepths` cells in depth. Throws InputError past the size limits.
std::vector<Zone> planZones(const ScanView& view, int mostDepths);

} // namespace cw::sar
