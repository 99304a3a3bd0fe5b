#pragma once

#include "core/base/plot.hpp"
#include "core/base/raster.hpp"

namespace cw {

/// Several pictures of one find, to be drawn on one page.
struct Sheet {
    std::string title;
    std::string subtitle;
    /// Its numbers, as short labels and values with their units.
    std::vector<std::pair<std::string, std::string>> facts;
    /// From the top down.
    std::vector<std::shared_ptr<const Raster>> rasters;
    /// A plot along a raster's y, as the labels tell, stands beside it. The others stand above the
    /// rasters, and share the first one's x if they can.
    std::vector<Plot> plots;
    /// Tells it from the run's other sheets in the name of a file.
    std::string tag{};
};

} // namespace cw
