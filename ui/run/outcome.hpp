#pragma once

#include "core/run/kind.hpp"

namespace cw::ui {

/// A finished run, as the history keeps it. Unless it was live, it has a plot or a raster.
struct Outcome {
    /// Counts the window's runs from 1.
    int number = 0;
    Scenario scenario;
    RunResult result;
    double seconds = 0;
    /// Null for a point of a sweep.
    const Kind* kind = nullptr;
    /// Whether its input came only once, so that no run can make it again.
    bool isLive = false;
};

using SharedPlots = std::shared_ptr<const std::vector<Plot>>;
using SharedBulletin = std::shared_ptr<const Bulletin>;

/// What its plots and rasters hold.
std::size_t bytesOf(const RunResult& result);

} // namespace cw::ui
