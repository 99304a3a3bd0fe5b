#include "core/transponder/messages/cpr.hpp"

#include "core/transponder/messages/codes.hpp"

#include <algorithm>
#include <cmath>

namespace cw::transponder {
namespace {

/// The degrees that all the zones cover together.
double spanOf(const CompactPosition& position) {
    return position.isSurface ? 90 : 360;
}

/// The odd format has one zone fewer than the even one.
int zonesOf(const CompactPosition& position, int evenZones) {
    return std::max(evenZones - (position.isOdd ? 1 : 0), 1);
}

double nearest(double share, double zone, double reference) {
    return zone * (std::round(reference / zone - share) + share);
}

/// The two formats drift apart by one zone over the span, as the scales of a vernier do.
double byVernier(const CompactPosition& latest, const CompactPosition& other,
                 double CompactPosition::* share, int evenZones, double reference) {
    const double even = (latest.isOdd ? other : latest).*share;
    const double odd = (latest.isOdd ? latest : other).*share;
    const double zone = std::floor((evenZones - 1) * even - evenZones * odd + 0.5);
    const double span = spanOf(latest);
    const double angle = span / zonesOf(latest, evenZones) * (zone + latest.*share);
    return reference + std::remainder(angle - reference, span);
}

} // namespace

std::optional<LatLon> placeNear(const CompactPosition& position, LatLon reference) {
    const double span = spanOf(position);
    const double latitude =
        nearest(position.latitude, span / zonesOf(position, 60), reference.latitude);
    if (std::abs(latitude) > 90) {
        return std::nullopt;
    }
    const double zone = span / zonesOf(position, longitudeZones(latitude));
    return LatLon{latitude,
                  std::remainder(nearest(position.longitude, zone, reference.longitude), 360)};
}

std::optional<LatLon> placeOfPair(const CompactPosition& latest, const CompactPosition& other,
                                  LatLon reference) {
    const auto latitudeOf = [&](const CompactPosition& one, const CompactPosition& second) {
        return byVernier(one, second, &CompactPosition::latitude, 60,
                         one.isSurface ? reference.latitude : 0);
    };
    const double latitude = latitudeOf(latest, other);
    const int zones = longitudeZones(latitude);
    if (std::abs(latitude) > 90 || zones != longitudeZones(latitudeOf(other, latest))) {
        return std::nullopt;
    }
    const double longitude =
        byVernier(latest, other, &CompactPosition::longitude, zones, reference.longitude);
    return LatLon{latitude, std::remainder(longitude, 360)};
}

} // namespace cw::transponder
