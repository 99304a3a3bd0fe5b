#pragma once

#include "core/base/raster.hpp"
#include "core/radar/engine/chain_plan.hpp"
#include "core/run/report.hpp"

namespace cw::radar {

/// The nearest to a place.
Cell cellAt(const Raster& map, Marker::Place place);

/// Along range and along velocity through the cell at a place, each with the CFAR's threshold. The
/// raster is a map that the plan made.
std::vector<Plot> cutsThrough(const Raster& map, const ChainPlan& plan, Marker::Place place);

/// The strongest cell near a place, with its threshold and both cuts.
Measurement measureNear(const Raster& map, const ChainPlan& plan, Marker::Place place);

} // namespace cw::radar
