#include "core/sar/terrain/lighting.hpp"

#include "core/geometry/geodetic.hpp"

namespace cw::sar {
namespace {

constexpr std::size_t reliefPosts = 512;
constexpr double smallestSide = 50;
constexpr double widening = 5;
/// No ground stands higher over a scene, or shades it from farther away.
constexpr double tallestRelief = 9e3;
constexpr double longestShadow = 200e3;
constexpr double sameDirection = 0.02 * degree;

double level(Vec3 v) {
    return std::sqrt(v.x * v.x + v.y * v.y);
}

} // namespace

Lighting::Relief::Relief(const Ground& ground, const Surface& plane, Vec3 middle, double side)
    : x(Axis::around(middle.x, side / (reliefPosts - 8), reliefPosts)),
      y(Axis::around(middle.y, x.step, reliefPosts)), heights(reliefPosts * reliefPosts) {
    std::vector<Vec3> positions(heights.size());
    ground.place(x, y, positions);
    std::ranges::transform(positions, heights.begin(), [&](Vec3 position) {
        return static_cast<float>(dot(position - plane.origin, plane.up()));
    });
    highest = std::ranges::max(heights);
    for (std::size_t i = reliefPosts + 1; i < heights.size(); ++i) {
        const Vec3 step{i % reliefPosts > 0 ? heights[i] - heights[i - 1] : 0,
                        heights[i] - heights[i - reliefPosts]};
        steepest = std::max(steepest, level(step) / x.step);
    }
}

bool Lighting::Relief::holds(Vec3 point) const {
    return point.x == x.clamp(point.x) && point.y == y.clamp(point.y);
}

double Lighting::Relief::heightAt(double atX, double atY) const {
    constexpr double last = reliefPosts - 1.000001;
    const double column = std::clamp((atX - x.start) / x.step, 0.0, last);
    const double row = std::clamp((atY - y.start) / y.step, 0.0, last);
    const auto i = static_cast<std::size_t>(column);
    const auto j = static_cast<std::size_t>(row);
    const auto along = [&, way = column - static_cast<double>(i)](std::size_t line) {
        const float* pair = &heights[line * reliefPosts + i];
        return pair[0] + way * (pair[1] - pair[0]);
    };
    return along(j) + (row - static_cast<double>(j)) * (along(j + 1) - along(j));
}

Lighting::Lighting(const Ground& ground, const Surface& plane, const Bounds& scene,
                   const Collection& collection)
    : plane_(plane) {
    addViewers(collection.txPosition, collection.pulses, &Viewer::sends);
    addViewers(collection.rxPosition, collection.pulses, &Viewer::hears);
    const Vec3 middle = scene.middle();
    const double size =
        std::max({scene.right - scene.left, scene.top - scene.bottom, smallestSide});
    double reach = 0;
    for (const Viewer& viewer : viewers_) {
        const double share = std::min(tallestRelief / viewer.position.z, 1.0);
        reach = std::max(reach, share * level(viewer.position - middle));
    }
    const double widest = size + 2 * std::min(reach, longestShadow);
    reliefs_.emplace_back(ground, plane, middle, size);
    for (double side = size; side < widest;) {
        side = std::min(widening * side, widest);
        reliefs_.emplace_back(ground, plane, middle, side);
    }
}

Vec3 Lighting::onPlane(Vec3 position) const {
    const Vec3 offset = position - plane_.origin;
    return {dot(offset, plane_.xAxis), dot(offset, plane_.yAxis), dot(offset, plane_.up())};
}

void Lighting::addViewers(std::span<const Vec3> positions, std::size_t pulses,
                          double Viewer::* share) {
    for (std::size_t i = pulses / 2; i < positions.size(); i += pulses) {
        const Vec3 position = onPlane(positions[i]);
        const auto twin = std::ranges::find_if(viewers_, [&](const Viewer& viewer) {
            return distance(viewer.position, position) < sameDirection * length(position);
        });
        Viewer& viewer = twin != viewers_.end() ? *twin : viewers_.emplace_back(Viewer{position});
        viewer.*share += static_cast<double>(pulses) / static_cast<double>(positions.size());
    }
}

// Each stride is as far as the steepest slope could not reach the ray.
bool Lighting::sees(Vec3 from, Vec3 viewer) const {
    const double range = level(viewer - from);
    const Vec3 ray = (1 / range) * (viewer - from);
    double way = reliefs_.front().x.step;
    for (const Relief& relief : reliefs_) {
        while (way < range && relief.holds(from + way * ray)) {
            const Vec3 point = from + way * ray;
            const double clearance = point.z - relief.heightAt(point.x, point.y);
            if (clearance < 0) {
                return false;
            }
            const bool isClear =
                relief.steepest <= ray.z || (ray.z > 0 && point.z > relief.highest);
            // A coarser relief has to start where this one ends, or its errors could hide the ray.
            const double toEdge = relief.x.last() - relief.x.middle() -
                                  std::max(std::abs(point.x - relief.x.middle()),
                                           std::abs(point.y - relief.y.middle()));
            const double stride = isClear ? toEdge : clearance / (relief.steepest - ray.z);
            way += std::max(std::min(stride, toEdge), isClear ? 16 * relief.x.step : relief.x.step);
        }
    }
    return true;
}

template <class OneWay>
double Lighting::bothWays(Vec3 point, const OneWay& oneWay) const {
    double out = 0;
    double back = 0;
    for (const Viewer& viewer : viewers_) {
        const double amplitude = oneWay(unit(viewer.position - point));
        if (amplitude > 0 && sees(point, viewer.position)) {
            out += viewer.sends * amplitude;
            back += viewer.hears * amplitude;
        }
    }
    return out * back;
}

// Constant gamma: the cross-section follows the area that a cell shows to the radar.
double Lighting::ofGround(Vec3 position) const {
    const Relief& relief = reliefs_.front();
    const Vec3 at = onPlane(position);
    const double step = relief.x.step;
    const auto slope = [&](double dx, double dy) {
        return (relief.heightAt(at.x + dx, at.y + dy) - relief.heightAt(at.x - dx, at.y - dy)) /
               (2 * step);
    };
    const Vec3 normal{-slope(step, 0), -slope(0, step), 1};
    return bothWays({at.x, at.y, relief.heightAt(at.x, at.y)}, [&](Vec3 sight) {
        const double shown = dot(normal, sight) / std::max(sight.z, 1e-3);
        return std::sqrt(std::sqrt(std::max(shown, 0.0)));
    });
}

double Lighting::ofPoint(Vec3 position, double height) const {
    const Vec3 at = onPlane(position);
    return bothWays({at.x, at.y, reliefs_.front().heightAt(at.x, at.y) + std::max(height, 0.0)},
                    [](Vec3 /*sight*/) { return 1.0; });
}

} // namespace cw::sar
