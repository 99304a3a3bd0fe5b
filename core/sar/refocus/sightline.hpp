#pragma once

#include "core/sar/focus_settings.hpp"
#include "core/sar/simulation.hpp"

namespace cw::sar {

/// The sum of the unit vectors from a point to a pair's two ends. A step along it shortens the
/// path.
inline Vec3 sightOf(const Collection& collection, std::size_t pair, std::size_t pulse, Vec3 point) {
    const Collection& c = collection;
    return unit(c.txPosition[pair % c.transmitters * c.pulses + pulse] - point) +
           unit(c.rxPosition[pair / c.transmitters * c.pulses + pulse] - point);
}

inline Vec3 imageCentre(const FocusSettings& settings) {
    return settings.positionAt(settings.grid.x.middle(), settings.grid.y.middle());
}

/// The angle that the first pair's line of sight has turned through, from the first pulse to each.
inline std::vector<double> turnedAngles(const Collection& collection, Vec3 point) {
    std::vector<double> angles(collection.pulses);
    for (std::size_t q = 1; q < angles.size(); ++q) {
        const Vec3 before = sightOf(collection, 0, q - 1, point);
        const Vec3 now = sightOf(collection, 0, q, point);
        angles[q] = angles[q - 1] + std::atan2(length(cross(before, now)), dot(before, now));
    }
    return angles;
}

/// When each pulse left, in seconds; empty if that is not known.
inline std::span<const double> pulseTimes(const Collection& collection,
                                          const Simulation* simulation) {
    return simulation != nullptr ? simulation->time : collection.circumstances.time;
}

} // namespace cw::sar
