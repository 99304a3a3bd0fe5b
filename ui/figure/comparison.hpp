#pragma once

#include "ui/figure/look.hpp"

namespace cw::ui {

/// How a raster is shown against a reference.
enum class Compare {
    present,   ///< alone
    reference, ///< the reference in its place
    wipe,      ///< the reference on the left of a line
    level,     ///< its level less the reference's
    phase,     ///< its phase less the reference's
    residual,  ///< its complex values less the reference's
    coherence  ///< how alike the two are around each cell, from 0 to 1
};

/// Whether the mode shows values computed from both.
bool isDifference(Compare mode);

struct Comparison {
    /// Null for no comparison.
    std::shared_ptr<const Raster> reference{};
    Compare mode = Compare::present;
    /// Such as "Run 4" and "Run 1".
    QString presentName{};
    QString referenceName{};
    /// What the two runs differ in.
    QString changes{};
    /// The place of the wipe, from 0 at the left of the frame to 1.
    double wipe = 0.5;
    /// That mode's raster, if someone keeps it. It remembers the cells that it has computed.
    std::shared_ptr<const Raster> coherence{};
};

/// Why the mode has no meaning for these two; empty if it has.
QString whyIncomparable(const RasterInfo& present, const RasterInfo& reference, Compare mode);

/// The cells of `present` that the reference covers, each against the reference's cell at the same
/// position. It computes them as they are read, so its peak() is slow. The mode must have a
/// meaning; `present` and `reference` give that run's own values on these cells.
std::shared_ptr<const Raster> differenceOf(std::shared_ptr<const Raster> present,
                                           std::shared_ptr<const Raster> reference, Compare mode);

/// What is shown when the user asks for `wanted`.
Quantity quantityShown(const RasterInfo& info, Compare mode, Quantity wanted);

} // namespace cw::ui
