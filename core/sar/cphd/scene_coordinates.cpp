#include "core/sar/cphd/scene_coordinates.hpp"

namespace cw::sar::cphd {
namespace {

/// A beam's weight falls to zero this far out, in units of half the dwell. At 1 it would widen a
/// point by half; this widens it about as a usual window does, and leaves 2 % of the weight
/// outside.
constexpr double beamReach = 1.25;

Vec3 asVector(Geodetic place) {
    return {place.latitude, place.longitude, place.height};
}

double valueAt(const nga::Polynomial2& polynomial, AreaPoint point) {
    return polynomial(point.x, point.y);
}

/// The move that raises a polynomial by 1, up its slope.
AreaPoint unitRise(const nga::Polynomial2& polynomial, AreaPoint point) {
    const auto along = [&](AreaPoint step) {
        return (valueAt(polynomial, point + step) - valueAt(polynomial, point - step)) / 2;
    };
    const AreaPoint slope{along({1, 0}), along({0, 1})};
    return (1 / dot(slope, slope)) * slope;
}

} // namespace

Area readArea(XmlElement element) {
    const auto corner = [&](std::string_view name) {
        return AreaPoint{element.at(name).number("X"), element.at(name).number("Y")};
    };
    const Area area{corner("X1Y1"), corner("X2Y2")};
    if (length(area.low) + length(area.high) > 1e8) {
        element.refuse("is larger than the Earth; give its corners in metres");
    }
    return area;
}

SceneCoordinates::SceneCoordinates(XmlElement element)
    : planar_(!element.find("ReferenceSurface/HAE")),
      origin_(nga::readXyz(element.at("IARP/ECF"))) {
    if (std::abs(length(origin_) - wgs84.equatorial) > 1e6) {
        element.at("IARP/ECF").refuse("is not on the Earth; give it in metres, Earth-fixed");
    }
    const XmlElement surface =
        element.at(planar_ ? "ReferenceSurface/Planar" : "ReferenceSurface/HAE");
    if (planar_) {
        xAxis_ = nga::readXyz(surface.at("uIAX"));
        yAxis_ = nga::readXyz(surface.at("uIAY"));
    } else {
        // These two are in radians a metre, unlike the standard's other angles.
        origin_ = asVector(toGeodetic(wgs84, origin_));
        xAxis_ = {surface.number("uIAXLL/Lat"), surface.number("uIAXLL/Lon")};
        yAxis_ = {surface.number("uIAYLL/Lat"), surface.number("uIAYLL/Lon")};
    }
    if (!std::isnormal(length(cross(xAxis_, yAxis_))) || length(xAxis_) + length(yAxis_) > 4) {
        surface.refuse("has axes that span no surface; give unit vectors at right angles");
    }
}

Vec3 SceneCoordinates::at(AreaPoint point) const {
    const Vec3 place = origin_ + point.x * xAxis_ + point.y * yAxis_;
    return planar_ ? place : toCartesian(wgs84, {place.x, place.y, place.z});
}

AreaPoint SceneCoordinates::locate(Vec3 position) const {
    Vec3 offset = (planar_ ? position : asVector(toGeodetic(wgs84, position))) - origin_;
    if (!planar_) {
        offset.y = std::remainder(offset.y, twoPi);
    }
    const Vec3 normal = cross(xAxis_, yAxis_);
    return (1 / dot(normal, normal)) *
           AreaPoint{dot(cross(offset, yAxis_), normal), dot(cross(xAxis_, offset), normal)};
}

bool Dwell::sweeps(const Area& area) const {
    const AreaPoint middle = area.middle();
    const double lit = valueAt(length, middle);
    return lit > 0 && std::isfinite(cw::length(unitRise(centre, middle))) &&
           std::ranges::any_of(area.corners(), [&](AreaPoint corner) {
               return std::abs(valueAt(centre, corner) - valueAt(centre, middle)) > lit / 8;
           });
}

Beam Dwell::beamAt(double time, Vec3 receiver, const SceneCoordinates& scene,
                   const Area& area) const {
    // The polynomials hold only within the area, so beyond it the beam goes straight on.
    const auto inside = [&](AreaPoint point) {
        return AreaPoint{std::min(std::max(point.x, area.low.x), area.high.x),
                         std::min(std::max(point.y, area.low.y), area.high.y)};
    };
    AreaPoint known = area.middle();
    AreaPoint point;
    AreaPoint perSecond;
    for (int step = 0; step < 4; ++step) {
        known = step == 0 ? known : inside(point);
        perSecond = unitRise(centre, known);
        point = known + (time - valueAt(centre, known)) * perSecond;
    }
    const Vec3 sight = scene.at(point) - receiver;
    const Vec3 strip = scene.at(point + unit({-perSecond.y, perSecond.x})) - scene.at(point);
    const Vec3 normal = unit(cross(sight, strip));
    const Vec3 edge = scene.at(point + beamReach * valueAt(length, known) / 2 * perSecond);
    const Vec3 along = (1 / dot(unit(edge - receiver), normal)) * normal;
    return std::isfinite(dot(along, along))
               ? Beam{unit(sight), along, {}}
               : Beam{unit(scene.at(area.middle()) - receiver), {}, {}};
}

} // namespace cw::sar::cphd
