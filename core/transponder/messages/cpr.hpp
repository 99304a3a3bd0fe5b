#pragma once

// Compact position reporting, after ICAO Doc 9871, appendix C.

#include <optional>

namespace cw::transponder {

/// In degrees.
struct LatLon {
    double latitude = 0;
    double longitude = 0;
};

/// A place within its zone, as shares of the zone from 0 to 1.
struct CompactPosition {
    double latitude = 0;
    double longitude = 0;
    bool isOdd = false;
    bool isSurface = false;
};

/// The nearest to `reference` of the places that it may stand for. They lie 670 km apart in the
/// air, and a quarter of that on the surface.
std::optional<LatLon> placeNear(const CompactPosition& position, LatLon reference);

/// The place of `latest`, from a position of the other format that lies within 5 km in the air.
/// On the surface, `reference` picks among places that are 90 degrees apart.
std::optional<LatLon> placeOfPair(const CompactPosition& latest, const CompactPosition& other,
                                  LatLon reference);

} // namespace cw::transponder
