#include "core/lunar/grid/track_ground.hpp"

#include <array>

namespace cw::lunar {
namespace {

constexpr double radius = TrackProjection::radius;

using Three = std::array<maps::Point, 3>;

/// The parabola through three points, at `share` of the way from the first to the last.
maps::Point between(const Three& p, double share) {
    const double first = (1 - share) * (1 - 2 * share);
    const double last = share * (2 * share - 1);
    return {p[1].x + first * (p[0].x - p[1].x) + last * (p[2].x - p[1].x),
            p[1].y + first * (p[0].y - p[1].y) + last * (p[2].y - p[1].y)};
}

Three rowBetween(const std::array<Three, 3>& columns, double share) {
    return {between(columns[0], share), between(columns[1], share), between(columns[2], share)};
}

double gap(maps::Point a, maps::Point b) {
    return std::hypot(a.x - b.x, a.y - b.y);
}

maps::Point locate(const sar::Elevation& elevation, Vec3 up) {
    return elevation.locate(sphericalOf(TrackProjection::radius * up));
}

/// Where 3 x 3 points of a rectangle lie in the model, as [x][y]. Nothing if the rest cannot be
/// interpolated from them, as across the model's seam or near its pole.
std::optional<std::array<Three, 3>> sampleModel(const sar::Elevation& elevation,
                                                const TrackProjection& projection, const Axis& x,
                                                const Axis& y) {
    const auto exact = [&](double right, double up) {
        return locate(elevation, projection.upAt(std::lerp(x.start, x.last(), right),
                                                 std::lerp(y.start, y.last(), up)));
    };
    std::array<Three, 3> nodes;
    for (int i = 0; i < 3; ++i) {
        nodes[i] = {exact(0.5 * i, 0), exact(0.5 * i, 0.5), exact(0.5 * i, 1)};
    }
    constexpr double worst = 0.21; // where a parabola strays most
    const double error = gap(between(rowBetween(nodes, worst), worst), exact(worst, worst));
    return error < 1e-7 * gap(nodes[0][0], nodes[2][2]) ? std::optional(nodes) : std::nullopt;
}

} // namespace

void TrackGround::place(const Axis& x, const Axis& y, std::span<Vec3> positions) const {
    // The first row holds the equator's directions until it is its own turn.
    for (std::size_t i = 0; i < x.count; ++i) {
        const double angle = x.at(i) / radius;
        positions[i] = std::cos(angle) * projection_.center + std::sin(angle) * projection_.along;
    }
    const double size = elevation_ ? 1 : radius + level_;
    for (std::size_t j = y.count; j-- > 0;) {
        const double shrink = size / std::cosh(y.at(j) / radius);
        const Vec3 lift = size * std::tanh(y.at(j) / radius) * projection_.pole;
        for (std::size_t i = 0; i < x.count; ++i) {
            positions[j * x.count + i] = shrink * positions[i] + lift;
        }
    }
    if (elevation_) {
        raise(x, y, positions);
    }
}

void TrackGround::raise(const Axis& x, const Axis& y, std::span<Vec3> directions) const {
    constexpr std::size_t worthInterpolating = 32;
    const auto nodes = x.count * y.count >= worthInterpolating
                           ? sampleModel(*elevation_, projection_, x, y)
                           : std::nullopt;
    const auto stepOf = [](const Axis& axis) {
        return 1 / std::max(static_cast<double>(axis.count) - 1, 1.0);
    };
    const Axis right{0, stepOf(x), x.count};
    const Axis up{0, stepOf(y), y.count};
    std::vector<maps::Point> points(x.count);
    std::vector<double> heights(x.count);
    for (std::size_t j = 0; j < y.count; ++j) {
        const Three row = nodes ? rowBetween(*nodes, up.at(j)) : Three{};
        const std::span places = directions.subspan(j * x.count, x.count);
        for (std::size_t i = 0; i < x.count; ++i) {
            points[i] = nodes ? between(row, right.at(i)) : locate(*elevation_, places[i]);
        }
        elevation_->heightsAt(points, heights);
        for (std::size_t i = 0; i < x.count; ++i) {
            places[i] = (radius + heights[i]) * places[i];
        }
    }
}

Surface TrackGround::planeAt(double x, double y) const {
    const Vec3 position = at(x, y);
    const Vec3 along = unit(cross(projection_.pole, position));
    const Vec3 across = cross(unit(position), along);
    return {position - x * along - y * across, along, across};
}

} // namespace cw::lunar
