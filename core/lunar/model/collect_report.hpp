#pragma once

#include "core/lunar/model/simulated_samples.hpp"
#include "core/lunar/signal/segment.hpp"

namespace cw::lunar {

/// The near and the far edge of the half-power beam.
std::array<Vec3, 2> swathOf(const Geometry& geometry, const Sight& sight);

/// What any collect has, in its middle, and the cost of recovering its pulses.
Report reportGeometry(const Geometry& geometry, const EchoWindow& window);

/// Adds the link budget, and the cost of simulating. Throws FieldError if that is beyond reach.
void reportSimulation(const Scenario& scenario, const CollectFields& f, const Geometry& geometry,
                      const SimulatedSamples& samples, Report& report);

} // namespace cw::lunar
