#pragma once

#include "core/base/nearest_index.hpp"
#include "core/radar/design/design.hpp"
#include "core/run/report.hpp"

#include <array>

namespace cw::radar {

/// A point target at the middle of a burst.
struct Kinematics {
    double range = 0;
    double velocity = 0;
    double acceleration = 0;
};

/// What the maps of one burst make of a point target.
struct Appearance {
    /// False if its range, once folded, lies beyond the maps.
    bool onMap = false;
    /// The map in which it is strongest, and its peak on that map's axes.
    std::size_t hypothesis = 0;
    double range = 0;
    double velocity = 0;
    /// Its strongest cell.
    int row = 0;
    int column = 0;
    /// Decibels below a lossless map, from windows, MTI, mismatch and migration. A report's SNR has
    /// the loss at the peak. Detection has that in the cell, which adds straddling.
    double peakLoss = 0;
    double cellLoss = 0;
    /// The same in the cells on both sides of the strongest.
    std::array<double, 2> nextColumnLosses{};
    std::array<double, 2> nextRowLosses{};
};

/// The value in a fold that begins half a step before the axis.
double foldedOnto(const Axis& axis, double fold, double value);

Appearance appearanceOf(const Design& design, std::size_t burst, const Kinematics& target);

/// The maps' sizes and spacings, and the losses that hold for every target.
std::vector<Figure> processingFigures(const Design& design);

/// What the reports may get wrong, although the settings seem to promise it.
std::vector<std::string> processingWarnings(const Design& design);

} // namespace cw::radar
