#include "core/sar/cphd/pulse_times.hpp"

#include "core/geometry/geodetic.hpp"

#include <fmt/format.h>

namespace cw::sar {
namespace {

constexpr Instant assumedStart = std::chrono::sys_days(std::chrono::year(2000) / 1 / 1);
constexpr double lowestOrbit = 100e3;
constexpr double orbitalSpeed = 7500;
constexpr double airSpeed = 100;
constexpr double shortestInterval = 1e-6;

/// Empty unless they are known and rise.
std::span<const double> knownTimes(const Subject& subject, PulseBlock pulses) {
    const std::vector<double>& recorded = subject.collection.circumstances.time;
    const std::span all(recorded.empty() && subject.simulation != nullptr ? subject.simulation->time
                                                                          : recorded);
    const auto rises = [&](PulseBlock aperture) {
        const auto part = all.subspan(aperture.first, aperture.count);
        return std::ranges::adjacent_find(part, std::greater_equal{}) == part.end();
    };
    return all.size() == subject.collection.pulses &&
                   std::ranges::all_of(aperturesOf(subject.collection, pulses), rises)
               ? all.subspan(pulses.first, pulses.count)
               : std::span<const double>();
}

/// Any steady speed gives the same contours on the ground.
std::vector<double> timesAtSpeed(const Collection& collection, PulseBlock pulses, double speed) {
    std::vector<double> times(pulses.count);
    for (std::size_t i = 1, q = pulses.first + 1; i < times.size(); ++i, ++q) {
        const double way =
            std::max(distance(collection.txPosition[q], collection.txPosition[q - 1]),
                     distance(collection.rxPosition[q], collection.rxPosition[q - 1]));
        times[i] = times[i - 1] + std::max(way / speed, shortestInterval);
    }
    return times;
}

} // namespace

PulseTimes pulseTimesOf(const Subject& subject, PulseBlock pulses) {
    const Collection& collection = subject.collection;
    const std::span known = knownTimes(subject, pulses);
    PulseTimes times{assumedStart, {known.begin(), known.end()}};
    if (known.empty()) {
        const double height = toGeodetic(wgs84, collection.rxPosition[pulses.first]).height;
        const double speed = height > lowestOrbit ? orbitalSpeed : airSpeed;
        times.sent = timesAtSpeed(collection, pulses, speed);
        times.assumption = fmt::format("Pulse times assume a speed of {} m/s. ", speed);
    }
    // CPHD's times may not be negative, and SICD's polynomials lose their digits far from 0.
    const double skipped = std::floor(std::ranges::min(times.sent) * 1e3) / 1e3;
    for (double& time : times.sent) {
        time = std::max(time - skipped, 0.0);
    }
    if (collection.circumstances.start) {
        times.start = later(*collection.circumstances.start, skipped);
    } else {
        times.assumption += "The date is not known.";
    }
    return times;
}

} // namespace cw::sar
