#pragma once

#include "core/sar/refocus/held_cube.hpp"

namespace cw::sar {

/// The work of a scenario's frames, in passes over the whole cube. It is 0 if it asks for none.
double subAperturePasses(const Scenario& scenario);

/// Gives a finished run the images of a sliding part of its aperture: a reel, a table with a row
/// for each frame, and pages. Those that fit in memory are formed now and join its rasters.
/// `settings` are the run's, with its corrections.
void addSubApertures(const Scenario& scenario, const Source& source, const FocusSettings& settings,
                     HeldCube& cube, const RunContext& context, RunResult& result);

} // namespace cw::sar
