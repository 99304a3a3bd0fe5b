#pragma once

// The plane on which traffic is drawn. It touches the ellipsoid at its centre.

#include "core/transponder/messages/cpr.hpp"
#include "core/transponder/traffic.hpp"

namespace cw::transponder {

/// In metres, along the chord.
double distanceBetween(LatLon a, LatLon b);

Fix fixOf(LatLon place, LatLon centre, double time);
LatLon placeOf(const Fix& fix, LatLon centre);
/// The ground below a sighting, from a radar at sea level in the centre. `altitude` may be NaN.
Fix fixOf(const Sighting& sighting, double altitude);

} // namespace cw::transponder
