#pragma once

#include "core/base/raster.hpp"
#include "core/run/report.hpp"

namespace cw {

/// Several pictures of one find, to be drawn on one page.
struct Sheet {
    std::string title;
    std::vector<Figure> figures;
    std::vector<std::shared_ptr<const Raster>> rasters;
    std::vector<Plot> plots;
};

} // namespace cw
