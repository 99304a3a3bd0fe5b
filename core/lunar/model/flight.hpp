#pragma once

#include "core/lunar/model/collect_fields.hpp"
#include "core/lunar/model/header.hpp"
#include "core/scenario/scenario.hpp"

namespace cw::sar {
class Elevation;
}

namespace cw::lunar {

/// What a recording of the scenario's collect would say, but for its calibration. `elevation` may
/// be null. Throws FieldError.
Header planFlight(const Scenario& scenario, const CollectFields& f,
                  const sar::Elevation* elevation);

/// The Moon's angle above the station's horizon, in radians.
double moonElevation(const Scenario& scenario, const CollectFields& f, const Header& header);

} // namespace cw::lunar
