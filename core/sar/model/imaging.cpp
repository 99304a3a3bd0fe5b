#include "core/sar/model/imaging.hpp"

#include "core/geometry/geodetic.hpp"
#include "core/sar/fields.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

namespace cw::sar {
namespace {

constexpr double fewestPixels = 64;
constexpr double mostRecordedPixels = 1024;
constexpr double mostSimulatedPixels = 2048;

/// The sum of the radars' directions to the scene's centre at the middle pulse.
Vec3 lookDirection(const Collection& collection) {
    Vec3 sum;
    for (const auto* positions : {&collection.txPosition, &collection.rxPosition}) {
        const double share =
            static_cast<double>(collection.pulses) / static_cast<double>(positions->size());
        for (std::size_t i = collection.pulses / 2; i < positions->size(); i += collection.pulses) {
            const Vec3 sight = collection.sceneCenter - (*positions)[i];
            sum = sight == Vec3{} ? sum : sum + share * unit(sight);
        }
    }
    return sum;
}

/// Along the path of the first receiver or, if that stands still, of the first transmitter.
Vec3 flightDirection(const Collection& collection) {
    const std::size_t middle = collection.pulses / 2;
    const auto step = [&](const std::vector<Vec3>& path) {
        return path[std::min(middle + 1, collection.pulses - 1)] -
               path[middle > 0 ? middle - 1 : 0];
    };
    const Vec3 receiver = step(collection.rxPosition);
    return receiver == Vec3{} ? step(collection.txPosition) : receiver;
}

/// Rounded down to two digits, so that the axes read well.
double automaticSpacing(const Support& support, const Collection& collection) {
    const Lengths nyquist = support.nyquistSpacing();
    const Field& field = fields().image.spacing;
    double spacing = std::max(std::min(nyquist.x, nyquist.y) / 1.5, field.minimum);
    if (spacing > field.maximum) {
        spacing = std::min(speedOfLight / collection.frequency.middle(), field.maximum);
    }
    const double scale = std::pow(10.0, 1 - std::floor(std::log10(spacing)));
    return std::floor(spacing * scale) / scale;
}

/// Room for everything from `low` to `high`, and for the sidelobes around it.
double pixelsForScene(double low, double high, double center, double spacing) {
    const double pixels = 2 * std::max(high - center, center - low) / spacing + 32;
    return std::clamp(16 * std::ceil(pixels / 16), fewestPixels, mostSimulatedPixels);
}

void requireOnBody(const Scenario& scenario, const ImageFields& f, const ImageGrid& grid) {
    const Ellipsoid& body = grid.surface.body;
    if (body.equatorial == 0) {
        return;
    }
    const double limit = body.polar / 2;
    for (const auto& [axis, center] : {std::pair{grid.x, &f.centerX}, {grid.y, &f.centerY}}) {
        if (std::max(-axis.start, axis.at(axis.count)) > limit) {
            scenario.reject(std::abs(axis.middle()) > limit / 2 ? *center : f.spacing,
                            fmt::format("takes the image off the body; keep it within {} of the "
                                        "scene's centre",
                                        formatFigure(limit, "m")));
        }
    }
}

} // namespace

Surface imageSurface(const Collection& collection) {
    if (collection.frame == Frame::local) {
        return {};
    }
    const Ellipsoid body = bodyOf(collection.frame);
    const Compass compass = compassAt(toGeodetic(body, collection.sceneCenter));
    const Vec3 away = perpendicular(lookDirection(collection), compass.up);
    const Vec3 x = length(away) > 1e-6 ? unit(away) : compass.east;
    return {collection.sceneCenter,
            x,
            cross(compass.up, x),
            {body.equatorial + collection.groundHeight, body.polar + collection.groundHeight}};
}

FocusSettings focusSettings(const Scenario& scenario, const Collection& collection,
                            const std::optional<Bounds>& scene) {
    return focusSettings(scenario, fields().image, collection, scene);
}

FocusSettings focusSettings(const Scenario& scenario, const ImageFields& f,
                            const Collection& collection, const std::optional<Bounds>& scene) {
    const Surface surface = imageSurface(collection);
    const auto middleOf = [&](const Field& center, Vec3 direction) {
        return scenario.isAuto(center) ? dot(collection.sceneCenter - surface.origin, direction)
                                       : scenario.quantity(center);
    };
    const double x = middleOf(f.centerX, surface.xAxis);
    const double y = middleOf(f.centerY, surface.yAxis);
    const Support support(collection, surface, x, y);
    const double spacing = scenario.isAuto(f.spacing) ? automaticSpacing(support, collection)
                                                      : scenario.quantity(f.spacing);
    const double unambiguous = std::clamp(2 * std::floor(support.unambiguousExtent() / spacing / 2),
                                          fewestPixels, mostRecordedPixels);
    const auto axis = [&](double middle, const Field& size, double low, double high) {
        const double pixels = scene ? pixelsForScene(low, high, middle, spacing) : unambiguous;
        return Axis::around(middle, spacing,
                            scenario.isAuto(size) ? static_cast<std::size_t>(pixels)
                                                  : countOf(scenario, size));
    };
    const Bounds box = scene.value_or(Bounds{});
    const ImageGrid grid{surface, axis(x, f.width, box.left, box.right),
                         axis(y, f.height, box.bottom, box.top)};
    requireOnBody(scenario, f, grid);
    return {grid,
            chosen<Taper>(scenario, f.rangeWindow),
            chosen<Taper>(scenario, f.azimuthWindow),
            scenario.flag(f.keepPairs),
            std::nullopt,
            chosen<Method>(scenario, f.method),
            scenario.quantity(f.tolerance)};
}

RasterInfo imageInfo(const Collection& collection, const ImageGrid& grid, std::string reference) {
    const bool local = collection.frame == Frame::local;
    RasterInfo info{"SAR image",
                    {local ? "x" : "Ground range x", "m", grid.x},
                    {local ? "y" : "Cross-range y", "m", grid.y},
                    std::move(reference),
                    {}};
    const auto addBearing = [&](const char* label, Vec3 direction) {
        const double x = dot(direction, grid.surface.xAxis);
        const double y = dot(direction, grid.surface.yAxis);
        if (const double size = std::hypot(x, y); size > 1e-6 * length(direction)) {
            info.bearings.push_back({label, x / size, y / size});
        }
    };
    if (!local) {
        addBearing("north", compassAt(toGeodetic(grid.surface.body, grid.surface.origin)).north);
    }
    addBearing("flight", flightDirection(collection));
    addBearing("look", lookDirection(collection));
    return info;
}

} // namespace cw::sar
