#pragma once

#include "core/run/kind.hpp"

namespace cw {

struct Grid {
    Axis x;
    Axis y;

    bool operator==(const Grid&) const = default;
};

/// What a run's main raster is an image of.
struct Truth {
    /// One value for each cell, in rows of ascending y.
    std::vector<float> brightness;
    std::string unit;
    /// The columns of the table of targets. Their labels serve as keys.
    std::vector<PlotAxis> columns;
    /// [column][target]
    std::vector<std::vector<double>> targets;
};

/// What a sweep needs of a kind, beyond its fields, figures and rasters.
struct SweepSupport {
    /// The keys of the figures that say most about a run, the best first.
    std::vector<std::string> leadingFigures;
    /// The grid of the main raster. It throws as Kind::check does, but derives no figures.
    Grid (*grid)(const Scenario&, const PictureReader&) = nullptr;
    /// Sets the grid's automatic fields to follow `wanted`, and returns the grid that results.
    Grid (*fixGrid)(Scenario&, const Grid& wanted) = nullptr;
    /// Nothing for recorded data. A kind may lack it.
    std::optional<Truth> (*truth)(const Scenario&, const RunResult&,
                                  const PictureReader&) = nullptr;
    /// Whether each run's y axis has a middle of its own, which the grid leaves out.
    bool rowsShift = false;
    /// The key and values that the window offers first. It may be empty.
    std::pair<std::string, std::string> usualSweep{};
    /// If set, it makes a dataset's image of a run, on `grid`, in place of the main raster.
    std::shared_ptr<const Raster> (*image)(const RunResult&, const RunContext&) = nullptr;
};

} // namespace cw
