#include "core/sar/model/imaging.hpp"

#include "core/geometry/geodetic.hpp"
#include "core/run/machine_memory.hpp"
#include "core/sar/fields.hpp"
#include "core/sar/model/image_axes.hpp"
#include "core/sar/model/rail.hpp"
#include "core/sar/model/support.hpp"
#include "core/sar/terrain/setting.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

namespace cw::sar {
namespace {

constexpr double fewestPixels = 64;
constexpr double mostRecordedPixels = 1024;
constexpr double mostSimulatedPixels = 2048;
constexpr double mostRailPixels = 2048;
/// In all, for an image area: 1 GiB of samples.
constexpr double mostAreaPixels = 0x1p27;
/// Of memory, with room for the copies that a window draws.
constexpr double bytesPerAreaPixel = 48;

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

/// The image leaves a third of a given memory to blocks of pulses.
double pixelsInMemory(std::size_t memory, const Setting& setting, std::size_t images) {
    const double most =
        std::min(mostAreaPixels, static_cast<double>(machineMemory()) / bytesPerAreaPixel);
    const std::size_t bytes = images * sizeof(Complex) + (setting.drape ? 3 * sizeof(float) : 0);
    return memory > 0
               ? std::min(most, static_cast<double>(memory) / 1.5 / static_cast<double>(bytes))
               : most;
}

/// As much of the image area as `most` pixels cover. Without beams to keep ghosts out, it is also
/// no more than the data show without ambiguity.
std::array<double, 2> pixelsForArea(const Collection& collection, const Setting& setting,
                                    Vec3 middle, double spacing, double most) {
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

/// The rail beside which the image lies, unless the scenario places it.
std::optional<Rail> railOf(const Scenario& scenario, const ImageFields& f,
                           const Collection& collection) {
    return scenario.isAuto(f.centerX) && scenario.isAuto(f.centerY) ? railThroughCentre(collection)
                                                                    : std::nullopt;
}

Axis axisOf(const Scenario& scenario, const Field& size, double center, double spacing,
            double automatic) {
    return Axis::around(center, spacing,
                        scenario.isAuto(size) ? static_cast<std::size_t>(automatic)
                                              : countOf(scenario, size));
}

/// From the rail out to where the ranges repeat, in pixels that suit targets a rail's length away.
ImageGrid gridBeside(const Rail& rail, const Scenario& scenario, const ImageFields& f,
                     const Collection& collection, const Surface& surface) {
    const double reach = speedOfLight / (2 * collection.frequency.step);
    const Vec3 near = rail.middle + std::min(rail.length, reach / 2) * rail.side;
    const double spacing =
        scenario.isAuto(f.spacing)
            ? automaticSpacing(Support(collection, surface, near.x, near.y), collection, 1)
            : scenario.quantity(f.spacing);
    const double pixels =
        std::clamp(2 * std::floor(reach / spacing / 2), fewestPixels, mostRailPixels);
    ImageGrid grid{surface, axisOf(scenario, f.width, 0, spacing, pixels),
                   axisOf(scenario, f.height, 0, spacing, pixels)};
    const double out = std::hypot(rail.side.x * grid.x.start, rail.side.y * grid.y.start) + spacing;
    const Vec3 middle = rail.middle + out * rail.side;
    grid.x.start += spacing * std::round(middle.x / spacing);
    grid.y.start += spacing * std::round(middle.y / spacing);
    return grid;
}

ImageGrid gridOf(const Scenario& scenario, const ImageFields& f, const Collection& collection,
                 const Setting& setting, const std::optional<Bounds>& scene, std::size_t memory) {
    if (const std::optional<Rail> rail = scene ? std::nullopt : railOf(scenario, f, collection)) {
        return gridBeside(*rail, scenario, f, collection, setting.surface);
    }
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
        const std::size_t images = scenario.flag(f.keepPairs) ? 2 * collection.pairs() + 1 : 1;
        pixels = pixelsForArea(collection, setting, middle, spacing,
                               pixelsInMemory(memory, setting, images));
    } else {
        const Lengths once = support.unambiguousExtents();
        pixels.fill(
            std::clamp(2 * std::floor(std::min(once.x, once.y) / tangent.stretch / spacing / 2),
                       fewestPixels, mostRecordedPixels));
    }
    const ImageGrid grid{tangentAt(setting, middle).surface,
                         axisOf(scenario, f.width, middle.x, spacing, pixels[0]),
                         axisOf(scenario, f.height, middle.y, spacing, pixels[1])};
    requireOnBody(scenario, f, setting, grid);
    return grid;
}

FocusSettings settingsOn(const Setting& setting, const Scenario& scenario, const ImageFields& f,
                         const Collection& collection, const std::optional<Bounds>& scene,
                         std::size_t memory) {
    return {gridOf(scenario, f, collection, setting, scene, memory),
            chosen<Taper>(scenario, f.rangeWindow),
            chosen<Taper>(scenario, f.azimuthWindow),
            scenario.flag(f.keepPairs),
            std::nullopt,
            chosen<Method>(scenario, f.method),
            scenario.quantity(f.tolerance),
            setting.drape};
}

/// Throws FieldError if the image lies wholly off the elevation model.
std::vector<std::string> terrainWarnings(const Scenario& scenario, Frame frame,
                                         const FocusSettings& settings) {
    const std::shared_ptr<const Elevation> relief = reliefOf(scenario, frame);
    return relief ? checkCoverage(scenario, groundFields().terrain, *relief,
                                  samplePlaces(chartOf(frame, settings), settings.grid))
                  : std::vector<std::string>{};
}

} // namespace

FocusSettings focusSettings(const Scenario& scenario, const Collection& collection,
                            const std::optional<Bounds>& scene, std::size_t memory) {
    FocusSettings settings = settingsOn(settingOf(scenario, collection, imageSurface(collection)),
                                        scenario, fields().image, collection, scene, memory);
    terrainWarnings(scenario, collection.frame, settings);
    return settings;
}

FocusSettings focusSettings(const Scenario& scenario, const ImageFields& f,
                            const Collection& collection, const std::optional<Bounds>& scene) {
    const Surface surface = imageSurface(collection);
    return settingsOn({surface, Chart(collection.frame, surface)}, scenario, f, collection, scene,
                      0);
}

std::vector<std::string> imagingWarnings(const Scenario& scenario, const Collection& collection,
                                         const FocusSettings& settings) {
    std::vector<std::string> warnings = terrainWarnings(scenario, collection.frame, settings);
    const ImageGrid& grid = settings.grid;
    if (const std::optional<Rail> rail = railOf(scenario, fields().image, collection)) {
        warnings.push_back(fmt::format(
            "The antennas pass through the scene's centre, so the image lies beside them, out to "
            "{}. Targets on the other side appear mirrored; set image.center_x and image.center_y "
            "to look elsewhere.",
            formatFigure(2 * distance({grid.x.middle(), grid.y.middle(), 0}, rail->middle), "m")));
    }
    if (collection.imageArea.empty()) {
        return warnings;
    }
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

} // namespace cw::sar
