// Which way an image's axes point, and how they are labelled.

#include "core/sar/model/image_axes.hpp"

#include "core/sar/model/imaging.hpp"
#include "core/sar/terrain/setting.hpp"

#include <fmt/format.h>

namespace cw::sar {
namespace {

/// The sum of the radars' directions to the scene's centre at the middle pulse of each aperture.
Vec3 lookDirection(const Collection& collection) {
    Vec3 sum;
    for (const auto [first, count] : aperturesOf(collection, {0, collection.pulses})) {
        for (const auto* positions : {&collection.txPosition, &collection.rxPosition}) {
            const double share =
                static_cast<double>(count) / static_cast<double>(positions->size());
            for (std::size_t i = first + count / 2; i < positions->size(); i += collection.pulses) {
                const Vec3 sight = collection.sceneCenter - (*positions)[i];
                sum = sight == Vec3{} ? sum : sum + share * unit(sight);
            }
        }
    }
    return sum;
}

/// Along the path of the first receiver or, if that stands still, of the first transmitter, at the
/// same pulses.
Vec3 flightDirection(const Collection& collection) {
    const auto step = [&](const std::vector<Vec3>& path) {
        Vec3 sum;
        for (const auto [first, count] : aperturesOf(collection, {0, collection.pulses})) {
            const std::size_t middle = count / 2;
            sum = sum + (path[first + std::min(middle + 1, count - 1)] -
                         path[first + (middle > 0 ? middle - 1 : 0)]);
        }
        return sum;
    };
    const Vec3 receiver = step(collection.rxPosition);
    return receiver == Vec3{} ? step(collection.txPosition) : receiver;
}

std::array<const char*, 2> axisLabels(const Chart& chart) {
    if (chart.map() == nullptr) {
        return chart.frame() == Frame::local ? std::array{"x", "y"}
                                             : std::array{"Ground range x", "Cross-range y"};
    }
    return chart.map()->facts().isGeographic
               ? std::array{"East of the scene's centre", "North of the scene's centre"}
               : std::array{"Easting", "Northing"};
}

} // namespace

Chart chartOf(Frame frame, const FocusSettings& settings) {
    const Drape* drape = drapeOf(settings);
    return drape != nullptr ? drape->chart() : Chart(frame, settings.grid.surface);
}

Surface imageSurface(const Collection& collection) {
    if (collection.frame == Frame::local) {
        return {{0, 0, collection.groundHeight}};
    }
    const Ellipsoid body = bodyOf(collection.frame);
    const Compass compass = compassAt(toGeodetic(body, collection.sceneCenter));
    const Vec3 away = perpendicular(lookDirection(collection), compass.up);
    const Vec3 x = length(away) > 1e-6 ? unit(away) : compass.east;
    return {collection.sceneCenter, x, cross(compass.up, x), raised(body, collection.groundHeight)};
}

std::string formatPlace(Geodetic place) {
    return fmt::format("{:.6f}° {} {:.6f}° {}, {:.1f} m", std::abs(place.latitude) / degree,
                       place.latitude < 0 ? 'S' : 'N', std::abs(place.longitude) / degree,
                       place.longitude < 0 ? 'W' : 'E', std::round(10 * place.height) / 10 + 0.0);
}

RasterInfo imageInfo(const Collection& collection, const FocusSettings& settings,
                     std::string reference) {
    const ImageGrid& grid = settings.grid;
    const Frame frame = collection.frame;
    const Chart chart = chartOf(frame, settings);
    const auto [xLabel, yLabel] = axisLabels(chart);
    RasterInfo info{
        "SAR image", {xLabel, "m", grid.x}, {yLabel, "m", grid.y}, std::move(reference), {}};
    const auto addBearing = [&](const char* label, Vec3 direction) {
        const double x = dot(direction, grid.surface.xAxis);
        const double y = dot(direction, grid.surface.yAxis);
        if (const double size = std::hypot(x, y); size > 1e-6 * length(direction)) {
            info.bearings.push_back({label, x / size, y / size});
        }
    };
    if (frame != Frame::local) {
        addBearing("north", compassAt(placeOf(frame, collection.sceneCenter)).north);
    }
    addBearing("flight", flightDirection(collection));
    addBearing("look", lookDirection(collection));
    if (frame != Frame::local || settings.ground) {
        info.locate = [frame, pixels = FocusSettings{.grid = grid, .ground = settings.ground}](
                          double x, double y) {
            const Geodetic place = placeOf(frame, pixels.positionAt(x, y));
            return frame == Frame::local ? fmt::format("z {:.2f} m", place.height)
                                         : formatPlace(place);
        };
    }
    return info;
}

RasterInfo imageInfo(const Collection& collection, const ImageGrid& grid, std::string reference) {
    return imageInfo(collection, FocusSettings{grid}, std::move(reference));
}

} // namespace cw::sar
