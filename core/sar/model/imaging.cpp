#include "core/sar/model/imaging.hpp"

#include "core/geometry/geodetic.hpp"
#include "core/sar/fields.hpp"
#include "core/sar/model/support.hpp"
#include "core/sar/terrain/setting.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>
#include <unistd.h>

namespace cw::sar {
namespace {

constexpr double fewestPixels = 64;
constexpr double mostRecordedPixels = 1024;
constexpr double mostSimulatedPixels = 2048;
/// In all, for an image area: 1 GiB of samples.
constexpr double mostAreaPixels = 0x1p27;
/// Of memory, with room for the copies that a window draws.
constexpr double bytesPerAreaPixel = 48;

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

/// Rounded down to two digits, so that the axes read well.
double automaticSpacing(const Support& support, const Collection& collection, double stretch) {
    const Lengths nyquist = support.nyquistSpacing();
    const Field& field = fields().image.spacing;
    double spacing = std::max(std::min(nyquist.x, nyquist.y) / (1.5 * stretch), field.minimum);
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

Bounds areaOf(const Collection& collection, const Chart& chart) {
    std::vector<Vec3> corners;
    std::ranges::transform(collection.imageArea, std::back_inserter(corners),
                           [&](Vec3 corner) { return chart.coordinatesOf(corner); });
    return Bounds::around(corners);
}

/// As much of the image area as memory holds. Without beams to keep ghosts out, it is also no more
/// than the data show without ambiguity.
std::array<double, 2> pixelsForArea(const Collection& collection, const Setting& setting,
                                    Vec3 middle, double spacing) {
    const Bounds area = areaOf(collection, setting.chart);
    Lengths half{std::max(area.right - middle.x, middle.x - area.left),
                 std::max(area.top - middle.y, middle.y - area.bottom)};
    if (collection.beams.empty()) {
        const Surface& surface = setting.surface;
        const Vec3 centre = Chart(collection.frame, surface).coordinatesOf(collection.sceneCenter);
        const Lengths once = Support(collection, surface, centre.x, centre.y).unambiguousExtents();
        // A map's axes may lie any way, so each gets the diagonal.
        const double diagonal = std::hypot(once.x, once.y);
        const bool turned = setting.chart.map() != nullptr || collection.frame == Frame::local;
        half = {std::min(half.x, (turned ? diagonal : once.x) / 2),
                std::min(half.y, (turned ? diagonal : once.y) / 2)};
    }
    const auto side = [&](double reach) {
        return std::clamp(2 * std::ceil(reach / spacing) + 2, fewestPixels,
                          fields().image.width.maximum);
    };
    const double memory =
        static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
    const double most = std::min(mostAreaPixels, memory / bytesPerAreaPixel);
    // The longer side gives way first.
    const double longest = std::max(std::sqrt(most), most / side(std::min(half.x, half.y)));
    return {std::min(side(half.x), longest), std::min(side(half.y), longest)};
}

/// The scene's centre, or a whole number of pixels from it the middle of the image area.
Vec3 automaticMiddle(const Collection& collection, const Chart& chart, double spacing) {
    const Vec3 centre = chart.coordinatesOf(collection.sceneCenter);
    if (collection.imageArea.empty()) {
        return centre;
    }
    const Vec3 pixels = (1 / spacing) * (areaOf(collection, chart).middle() - centre);
    return centre + spacing * Vec3{std::round(pixels.x), std::round(pixels.y), 0};
}

Vec3 middleOf(const Scenario& scenario, const ImageFields& f, const Chart& chart, Vec3 automatic) {
    const auto given = [&](const Field& field) {
        return scenario.isAuto(field) ? 0 : scenario.quantity(field);
    };
    const Vec3 wanted = chart.fromMap({given(f.centerX), given(f.centerY)});
    return {scenario.isAuto(f.centerX) ? automatic.x : wanted.x,
            scenario.isAuto(f.centerY) ? automatic.y : wanted.y, 0};
}

/// A map's axes on the ground at a place.
struct Tangent {
    Surface surface;
    /// The most ground that a metre of the map covers there, or 1 if that is nearly so.
    double stretch = 1;
};

/// A map's surface is flat, and at the level of the scene's centre.
Tangent tangentAt(const Setting& setting, Vec3 place) {
    if (setting.chart.map() == nullptr) {
        return {setting.surface};
    }
    const auto at = [&](double dx, double dy) {
        return setting.chart.at(place.x + dx, place.y + dy, 0);
    };
    const Chart::Spot spot = at(0, 0);
    const Vec3 xStep = at(0.5, 0).position - at(-0.5, 0).position;
    const Vec3 yStep = at(0, 0.5).position - at(0, -0.5).position;
    const Vec3 x = unit(perpendicular(xStep, spot.rise));
    const Vec3 y = std::copysign(1.0, dot(cross(spot.rise, x), yStep)) * cross(spot.rise, x);
    const Vec3 middle =
        spot.position + dot(setting.surface.origin - spot.position, spot.rise) * spot.rise;
    const double stretch = std::max(length(xStep), length(yStep));
    return {{middle - place.x * x - place.y * y, x, y}, std::abs(stretch - 1) > 0.01 ? stretch : 1};
}

/// Those of a lattice over the image.
std::vector<Geodetic> samplePlaces(const Chart& chart, const ImageGrid& grid) {
    constexpr int steps = 16;
    std::vector<Geodetic> places;
    for (int j = 0; j <= steps; ++j) {
        for (int i = 0; i <= steps; ++i) {
            places.push_back(chart
                                 .at(std::lerp(grid.x.start, grid.x.last(), 1.0 * i / steps),
                                     std::lerp(grid.y.start, grid.y.last(), 1.0 * j / steps), 0)
                                 .place);
        }
    }
    return places;
}

/// Holds the image near the scene's centre, and on its map.
void requireOnBody(const Scenario& scenario, const ImageFields& f, const Setting& setting,
                   const ImageGrid& grid) {
    const Chart& chart = setting.chart;
    if (chart.frame() == Frame::local) {
        return;
    }
    const double limit = setting.surface.body.polar / 2;
    const Vec3 centre = chart.coordinatesOf(setting.surface.origin);
    std::string hint;
    if (chart.map() != nullptr) {
        const maps::Point point = chart.toMap(centre.x, centre.y);
        hint = fmt::format(", which on this map is at {:.9g}, {:.9g}", point.x, point.y);
    }
    for (const auto& [axis, zero, center] :
         {std::tuple{grid.x, centre.x, &f.centerX}, {grid.y, centre.y, &f.centerY}}) {
        if (std::max(zero - axis.start, axis.at(axis.count) - zero) > limit) {
            scenario.reject(std::abs(axis.middle() - zero) > limit / 2 ? *center : f.spacing,
                            fmt::format("takes the image off the body; keep it within {} of the "
                                        "scene's centre{}",
                                        formatFigure(limit, "m"), hint));
        }
    }
    if (chart.map() != nullptr &&
        std::ranges::any_of(samplePlaces(chart, grid), [](Geodetic place) {
            return !std::isfinite(place.latitude + place.longitude);
        })) {
        scenario.reject(groundFields().crs, "ends within the image, as longitudes do at a pole; "
                                            "choose another map, such as utm");
    }
}

ImageGrid gridOf(const Scenario& scenario, const ImageFields& f, const Collection& collection,
                 const Setting& setting, const std::optional<Bounds>& scene) {
    const Chart& chart = setting.chart;
    const Vec3 first = middleOf(scenario, f, chart, chart.coordinatesOf(collection.sceneCenter));
    requireOnBody(scenario, f, setting, {{}, {first.x, 1, 1}, {first.y, 1, 1}});
    const Tangent tangent = tangentAt(setting, first);
    const Support support(collection, tangent.surface, first.x, first.y);
    const double spacing = scenario.isAuto(f.spacing)
                               ? automaticSpacing(support, collection, tangent.stretch)
                               : scenario.quantity(f.spacing);
    const Vec3 middle = middleOf(scenario, f, chart, automaticMiddle(collection, chart, spacing));

    std::array<double, 2> pixels{};
    if (scene) {
        pixels = {pixelsForScene(scene->left, scene->right, middle.x, spacing),
                  pixelsForScene(scene->bottom, scene->top, middle.y, spacing)};
    } else if (!collection.imageArea.empty()) {
        pixels = pixelsForArea(collection, setting, middle, spacing);
    } else {
        const Lengths once = support.unambiguousExtents();
        pixels.fill(
            std::clamp(2 * std::floor(std::min(once.x, once.y) / tangent.stretch / spacing / 2),
                       fewestPixels, mostRecordedPixels));
    }
    const auto axis = [&](double center, const Field& size, double automatic) {
        return Axis::around(center, spacing,
                            scenario.isAuto(size) ? static_cast<std::size_t>(automatic)
                                                  : countOf(scenario, size));
    };
    const ImageGrid grid{tangentAt(setting, middle).surface, axis(middle.x, f.width, pixels[0]),
                         axis(middle.y, f.height, pixels[1])};
    requireOnBody(scenario, f, setting, grid);
    return grid;
}

FocusSettings settingsOn(const Setting& setting, const Scenario& scenario, const ImageFields& f,
                         const Collection& collection, const std::optional<Bounds>& scene) {
    return {gridOf(scenario, f, collection, setting, scene),
            chosen<Taper>(scenario, f.rangeWindow),
            chosen<Taper>(scenario, f.azimuthWindow),
            scenario.flag(f.keepPairs),
            std::nullopt,
            chosen<Method>(scenario, f.method),
            scenario.quantity(f.tolerance),
            setting.drape};
}

Chart chartOf(Frame frame, const FocusSettings& settings) {
    const Drape* drape = drapeOf(settings);
    return drape != nullptr ? drape->chart() : Chart(frame, settings.grid.surface);
}

/// Throws FieldError if the image lies wholly off the elevation model.
std::vector<std::string> terrainWarnings(const Scenario& scenario, Frame frame,
                                         const FocusSettings& settings) {
    const std::shared_ptr<const Elevation> relief = reliefOf(scenario, frame);
    return relief ? checkCoverage(scenario, groundFields().terrain, *relief,
                                  samplePlaces(chartOf(frame, settings), settings.grid))
                  : std::vector<std::string>{};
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

FocusSettings focusSettings(const Scenario& scenario, const Collection& collection,
                            const std::optional<Bounds>& scene) {
    FocusSettings settings = settingsOn(settingOf(scenario, collection, imageSurface(collection)),
                                        scenario, fields().image, collection, scene);
    terrainWarnings(scenario, collection.frame, settings);
    return settings;
}

FocusSettings focusSettings(const Scenario& scenario, const ImageFields& f,
                            const Collection& collection, const std::optional<Bounds>& scene) {
    const Surface surface = imageSurface(collection);
    return settingsOn({surface, Chart(collection.frame, surface)}, scenario, f, collection, scene);
}

std::vector<std::string> imagingWarnings(const Scenario& scenario, const Collection& collection,
                                         const FocusSettings& settings) {
    std::vector<std::string> warnings = terrainWarnings(scenario, collection.frame, settings);
    if (collection.imageArea.empty()) {
        return warnings;
    }
    const ImageGrid& grid = settings.grid;
    const Bounds area = areaOf(collection, chartOf(collection.frame, settings));
    const auto crops = [&](const Field& size, const Axis& axis, double low, double high) {
        return scenario.isAuto(size) &&
               (low < axis.start - axis.step || high > axis.last() + axis.step);
    };
    if (crops(fields().image.width, grid.x, area.left, area.right) ||
        crops(fields().image.height, grid.y, area.bottom, area.top)) {
        warnings.push_back(fmt::format(
            "The image shows only part of the data's image area of {} by {}, since more would "
            "repeat the scene or take too much memory; set image.width and image.height, or "
            "image.spacing.",
            formatFigure(area.right - area.left, "m"), formatFigure(area.top - area.bottom, "m")));
    }
    return warnings;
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
