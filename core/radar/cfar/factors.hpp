#pragma once

#include "core/radar/cfar/calibration.hpp"
#include "core/radar/cfar/training.hpp"

namespace cw::radar {

/// What trains the cells of one column.
struct Column {
    int ranges;
    int range;
    Region before;
    Region after;
    Region whole;
    /// The ordered statistic's.
    int rank = 0;

    Column(const CfarSettings& settings, int mapRanges, int index);

    /// Greatest-of and smallest-of leave out a half with under half the other's cells, whose mean
    /// would be too unsure.
    [[nodiscard]] bool uses(const Region& half) const { return 3 * half.cells >= whole.cells; }
    [[nodiscard]] bool usesBoth() const { return uses(before) && uses(after); }
    /// The smallest region that the method takes a mean or a rank of.
    [[nodiscard]] const Region& fewestOf(CfarMethod method) const;
    /// The share of the noise that is weaker than the cell of that rank.
    [[nodiscard]] double share() const { return rank / (whole.cells + 1.0); }
};

/// What multiplies the statistic to give the threshold, and to give the mean power.
struct Factors {
    double threshold = 0;
    double mean = 0;
};

Factors factorsOf(Training& training, const Column& column, const CfarSettings& settings,
                  double looks);

} // namespace cw::radar
