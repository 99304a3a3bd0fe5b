#include "core/lunar/model/moon.hpp"

#include "core/base/numbers.hpp"

#include <array>
#include <span>

namespace cw::lunar {
namespace {

constexpr Vec3 xAxis{1, 0, 0};
constexpr Vec3 zAxis{0, 0, 1};

/// size sin(start + rate T), in degrees, with T in centuries from J2000.
struct Term {
    double size, start, rate;
};

double sumOf(std::span<const Term> terms, double centuries) {
    double sum = 0;
    for (const Term& term : terms) {
        sum += term.size * std::sin((term.start + term.rate * centuries) * degree);
    }
    return sum;
}

/// From the Earth's centre, in the ecliptic axes of the date: the largest terms of lunar theory.
Vec3 moonPosition(double centuries) {
    constexpr std::array<Term, 6> inLongitude{{{6.29, 135.0, 477198.87},
                                               {-1.27, 259.3, -413335.36},
                                               {0.66, 235.7, 890534.22},
                                               {0.21, 269.9, 954397.74},
                                               {-0.19, 357.5, 35999.05},
                                               {-0.11, 186.5, 966404.03}}};
    constexpr std::array<Term, 4> inLatitude{{{5.13, 93.3, 483202.02},
                                              {0.28, 228.2, 960400.89},
                                              {-0.28, 318.3, 6003.15},
                                              {-0.17, 217.6, -407332.21}}};
    constexpr std::array<Term, 4> inParallax{{{0.0518, 225.0, 477198.87},
                                              {0.0095, 349.3, -413335.36},
                                              {0.0078, 325.7, 890534.22},
                                              {0.0028, 359.9, 954397.74}}};
    const double longitude = 218.32 + 481267.881 * centuries + sumOf(inLongitude, centuries);
    const double parallax = 0.9508 + sumOf(inParallax, centuries);
    return wgs84.equatorial / std::sin(parallax * degree) *
           compassAt({sumOf(inLatitude, centuries) * degree, longitude * degree}).up;
}

/// By Cassini's laws: the equator leans on the ecliptic about the orbit's nodes, and the prime
/// meridian follows the Earth's mean direction.
Vec3 toMoonAxes(Vec3 ecliptic, double centuries) {
    const double node = (125.0445 - 1934.1363 * centuries) * degree;
    const double pastNode = (93.2721 + 483202.0175 * centuries) * degree;
    const Vec3 onEquator = rotate(rotate(ecliptic, zAxis, -node), xAxis, 1.5424 * degree);
    return rotate(onEquator, zAxis, pi - pastNode);
}

} // namespace

Vec3 inLaterAxes(Vec3 vector, double seconds) {
    return rotate(vector, zAxis, -moonRotationRate * seconds);
}

Vec3 seenFromMoon(Vec3 earthFixed, Instant epoch, double time) {
    using namespace std::chrono;
    constexpr Instant j2000 = sys_days(2000y / January / 1) + 12h;
    const double centuries = (secondsBetween(j2000, epoch) + time) / (36525 * 86400.0);
    const Vec3 equatorial = rotate(earthFixed, zAxis, siderealAngle(epoch) + siderealRate * time);
    const Vec3 ecliptic = rotate(equatorial, xAxis, -(23.4393 - 0.013 * centuries) * degree);
    return toMoonAxes(ecliptic - moonPosition(centuries), centuries);
}

} // namespace cw::lunar
