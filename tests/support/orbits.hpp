#pragma once

#include "core/geometry/orbit.hpp"

#include <fmt/format.h>

namespace cw::test {

/// Made-up satellites: a close pair, a third across the Earth from them, and one in deep space.
inline constexpr const char* sampleTle =
    "RADAR-A\n"
    "1 90001U 24001A   24061.50000001  .00000300  00000-0  20000-4 0  9995\n"
    "2 90001  97.4400  70.0000 0002000  90.0000  30.0000 15.19000000 10004\n"
    "RADAR-B\n"
    "1 P0002U 24001A   24061.50000001  .00000300  00000-0  20000-4 0  9997\n"
    "2 P0002  97.4410  70.0030 0002300  90.0000  30.0020 15.19000000 10005\n"
    "FAR SIDE\n"
    "1 90003U 24001A   24061.50000001  .00000300  00000-0  20000-4 0  9997\n"
    "2 90003  97.4400  70.0000 0002000  90.0000 210.0000 15.19000000 10006\n"
    "BEACON\n"
    "1 90004U 24001A   24061.50000001  .00000300  00000-0  20000-4 0  9998\n"
    "2 90004  55.0000  70.0000 0002000  90.0000  30.0000  2.00560000 10000\n";

/// A Keplerian orbit, which is exact at every time.
inline Orbit sampleOrbit() {
    return Orbit({7e6, 0.002, 1.7, 0.3, 0.2, 0.4});
}

/// Rows of "seconds,x,y,z" in kilometres from time 0, to the micrometre.
inline std::string stateRows(const Path& path, int rows, double step) {
    std::string text;
    for (int row = 0; row < rows; ++row) {
        const Vec3 p = 1e-3 * path(row * step).position;
        text += fmt::format("{},{:.9f},{:.9f},{:.9f}\n", row * step, p.x, p.y, p.z);
    }
    return text;
}

} // namespace cw::test
