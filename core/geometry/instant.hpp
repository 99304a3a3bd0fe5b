#pragma once

#include <chrono>
#include <string>

namespace cw {

/// UTC without leap seconds. A double would round a date to about 0.2 µs, or 2 mm of an orbit.
using Instant = std::chrono::sys_time<std::chrono::nanoseconds>;

inline double secondsBetween(Instant from, Instant to) {
    return std::chrono::duration<double>(to - from).count();
}

inline Instant later(Instant instant, double seconds) {
    return instant +
           std::chrono::round<std::chrono::nanoseconds>(std::chrono::duration<double>(seconds));
}

/// ISO 8601 to the millisecond, such as "2016-02-17T12:59:19.708Z".
std::string formatInstant(Instant instant);

/// Greenwich mean sidereal time (IAU 1982) in radians, with UT1 taken as UTC.
double siderealAngle(Instant instant);

/// The rate of siderealAngle, in rad/s.
inline constexpr double siderealRate = 7.2921158553066e-5;

} // namespace cw
