#include "core/lunar/grid/track_grid.hpp"

#include "core/lunar/fields.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

namespace cw::lunar {
namespace {

constexpr double usualCell = 100;

/// The fields and defaults of one axis.
struct Direction {
    const char* name;
    const Field& spacing;
    const Field& size;
    const Field& center;
    double usualSpacing;
    /// How far from the map's origin pixels may lie.
    double reach;
};

TrackProjection projectionOf(const Collect& collect) {
    const Sight first = collect.sight(0);
    const Sight last = collect.sight(collect.duration());
    // An antenna that stares at one place leaves no track, and the flight stands in for it.
    const bool stares = distance(last.aim, first.aim) < 0.01 * distance(last.rx, first.rx);
    return {collect.sight(collect.duration() / 2).aim,
            stares ? last.rx - first.rx : last.aim - first.aim};
}

std::size_t looksFor(const Scenario& scenario, const Direction& direction, double spacing) {
    const Field& field = fields().mapSpacing;
    const double ratio = (scenario.isAuto(field) ? usualCell : scenario.quantity(field)) / spacing;
    const double looks = std::max(std::round(ratio), 1.0);
    if (!scenario.isAuto(field) && std::abs(ratio - looks) > 1e-6 * looks) {
        scenario.reject(field, fmt::format("is not a whole number of pixels, which are {} {} the "
                                           "track; choose a multiple of both spacings",
                                           formatFigure(spacing, "m"), direction.name));
    }
    return static_cast<std::size_t>(looks);
}

LookedAxis axisFor(const Scenario& scenario, const Direction& direction,
                   const std::vector<double>& lit) {
    const Field& given =
        scenario.isAuto(direction.spacing) ? fields().image.spacing : direction.spacing;
    const double spacing =
        scenario.isAuto(given) ? direction.usualSpacing : scenario.quantity(given);
    const std::size_t looks = looksFor(scenario, direction, spacing);
    // Whole cells, one of which is centred on the map's origin.
    const double cell = spacing * static_cast<double>(looks);
    const double first = std::round(std::ranges::min(lit) / cell);
    const double cells = std::round(std::ranges::max(lit) / cell) - first + 1;
    const double wanted = cells * static_cast<double>(looks);
    if (scenario.isAuto(direction.size) && !(wanted <= direction.size.maximum)) {
        scenario.reject(given, fmt::format("gives {:.0f} pixels {} the track, and the most is "
                                           "{:.0f}; raise it, or set {}",
                                           wanted, direction.name, direction.size.maximum,
                                           direction.size.key));
    }
    Axis pixels{(first - 0.5) * cell + 0.5 * spacing, spacing, static_cast<std::size_t>(wanted)};
    if (!scenario.isAuto(direction.size) || !scenario.isAuto(direction.center)) {
        pixels = Axis::around(
            scenario.isAuto(direction.center) ? pixels.middle()
                                              : scenario.quantity(direction.center),
            spacing,
            scenario.isAuto(direction.size) ? pixels.count : countOf(scenario, direction.size));
    }
    if (std::max(-pixels.start, pixels.last()) > direction.reach) {
        scenario.reject(direction.size,
                        fmt::format("takes the grid more than {} {} the track; lower it",
                                    formatFigure(direction.reach, "m"), direction.name));
    }
    return {pixels, looks};
}

} // namespace

TrackGrid::TrackGrid(const Scenario& scenario, const Collect& collect)
    : ground(std::make_shared<TrackGround>(projectionOf(collect), collect.elevation(),
                                           collect.groundHeight())) {
    constexpr int steps = 32;
    std::vector<double> along;
    std::vector<double> across;
    for (int step = 0; step <= steps; ++step) {
        for (const Vec3 edge : collect.swath(collect.duration() * step / steps)) {
            const maps::Point point = projection().toMap(edge);
            along.push_back(point.x);
            across.push_back(point.y);
        }
    }
    const auto& f = fields().image;
    x = axisFor(scenario, {"along", f.spacingAlong, f.width, f.centerX, 4, 5e6}, along);
    y = axisFor(scenario, {"across", f.spacingAcross, f.height, f.centerY, 20, 1e6}, across);
}

} // namespace cw::lunar
