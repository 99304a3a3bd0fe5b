#include "core/scatter/mesh/rooms.hpp"

#include "core/base/recent.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace cw::scatter {
namespace {

using Bodies = std::set<std::size_t>;

/// +1 if the ray from `place` leaves through the triangle, and -1 if it enters. The ray has a
/// direction that no model favours, so that it misses edges.
int crossingOf(const std::array<Vec3, 3>& corners, Vec3 place) {
    constexpr Vec3 way{1, std::numbers::sqrt2, std::numbers::pi};
    const Vec3 a = corners[0] - place;
    const Vec3 b = corners[1] - place;
    const Vec3 c = corners[2] - place;
    const Vec3 ab = cross(a, b);
    const auto [low, high] =
        std::minmax({dot(ab, c), dot(ab, way), dot(cross(b, c), way), dot(cross(c, a), way)});
    return static_cast<int>(low > 0) - static_cast<int>(high < 0);
}

void addBodiesAround(const World& world, Vec3 place, Bodies& bodies) {
    const Vec3 low = place - world.bounds.low;
    const Vec3 high = world.bounds.high - place;
    if (std::min({low.x, low.y, low.z, high.x, high.y, high.z}) <= 0) {
        return;
    }
    std::map<std::size_t, int> crossings;
    for (const Part& part : world.parts) {
        int& sum = crossings[part.body];
        for (const Triangle& triangle :
             std::span(world.triangles).subspan(part.firstTriangle, part.triangles)) {
            sum += triangle.isClosed ? crossingOf(world.cornersOf(triangle), place) : 0;
        }
    }
    for (const auto& [body, sum] : crossings) {
        if (sum > 0) {
            bodies.insert(body);
        }
    }
}

} // namespace

std::shared_ptr<const World> withRooms(const std::shared_ptr<const World>& world,
                                       std::span<const Source> sources) {
    Bodies rooms;
    for (const Source& source : sources) {
        if (source.isDipole) {
            addBodiesAround(*world, source.place, rooms);
        }
    }
    if (rooms.empty()) {
        return world;
    }
    const auto open = [&] {
        World opened = *world;
        for (const Part& part : opened.parts) {
            for (Triangle& triangle :
                 std::span(opened.triangles).subspan(part.firstTriangle, part.triangles)) {
                triangle.isClosed = triangle.isClosed && !rooms.contains(part.body);
            }
        }
        return opened;
    };
    static Recent<World, std::pair<std::shared_ptr<const World>, Bodies>> last(1);
    return last.get({world, rooms}, open, [](const World&) { return 1; });
}

} // namespace cw::scatter
