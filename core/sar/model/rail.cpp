#include "core/sar/model/rail.hpp"

#include <algorithm>

namespace cw::sar {

std::optional<Rail> railThroughCentre(const Collection& collection) {
    if (collection.frame != Frame::local || !collection.imageArea.empty()) {
        return std::nullopt;
    }
    const auto onGround = [](Vec3 place) { return Vec3{place.x, place.y, 0}; };
    const Vec3 first = onGround(collection.rxPosition.front());
    const Vec3 last = onGround(collection.rxPosition[collection.pulses - 1]);
    const double length = distance(first, last);
    if (length == 0) {
        return std::nullopt;
    }
    const Vec3 across = cross(unit(last - first), {0, 0, 1});
    const Rail rail{
        0.5 * (first + last),
        std::copysign(1.0, std::abs(across.x) >= std::abs(across.y) ? across.x : across.y) * across,
        length};
    const auto isOnLine = [&](Vec3 place) {
        return std::abs(dot(place - rail.middle, rail.side)) < 0.1 * length &&
               std::abs(place.z - collection.groundHeight) < length;
    };
    const bool passes = isOnLine(collection.sceneCenter) &&
                        distance(onGround(collection.sceneCenter), rail.middle) < 2 * length &&
                        std::ranges::all_of(collection.rxPosition, isOnLine) &&
                        std::ranges::all_of(collection.txPosition, isOnLine);
    return passes ? std::optional(rail) : std::nullopt;
}

} // namespace cw::sar
