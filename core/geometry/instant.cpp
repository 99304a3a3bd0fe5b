#include "core/geometry/instant.hpp"

#include "core/base/numbers.hpp"

#include <fmt/format.h>

namespace cw {

using namespace std::chrono;

std::string formatInstant(Instant instant) {
    const auto rounded = round<milliseconds>(instant);
    const sys_days midnight = floor<days>(rounded);
    const year_month_day date(midnight);
    const hh_mm_ss clock(rounded - midnight);
    return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}Z", static_cast<int>(date.year()),
                       static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                       clock.hours().count(), clock.minutes().count(), clock.seconds().count(),
                       clock.subseconds().count());
}

// Whole days are whole turns, so they are dropped before anything is rounded.
double siderealAngle(Instant instant) {
    constexpr Instant j2000 = sys_days(2000y / January / 1) + 12h;
    const double centuries = secondsBetween(j2000, instant) / (36525 * 86400.0);
    const double sinceNoon = duration<double>((instant - j2000) % days(1)).count();
    const double gained =
        67310.54841 + centuries * (8640184.812866 + centuries * (0.093104 - 6.2e-6 * centuries));
    return twoPi * std::remainder((sinceNoon + gained) / 86400, 1.0);
}

} // namespace cw
