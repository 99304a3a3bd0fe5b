#pragma once

#include "core/stream/packet.hpp"
#include "core/wavefront/sensor.hpp"

namespace cw::wavefront {

/// The side of the square of pixels behind one lenslet.
inline constexpr int lensletPixels = 8;

/// The packets of Shack-Hartmann sensors behind one drifting layer of turbulence, with a source for
/// each sensor.
stream::PacketSources simulateSensors(const Scenario& scenario, const std::vector<Sensor>& sensors);

} // namespace cw::wavefront
