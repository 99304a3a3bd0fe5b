#pragma once

#include "core/geometry/path.hpp"
#include "core/sar/focus_settings.hpp"
#include "core/sar/model/support.hpp"
#include "core/sar/simulation.hpp"

#include <optional>

namespace cw::sar {

/// The place on the ground, near `start`, that `radar` sees at this range and rate of range.
/// Nothing if there is none, as when it looks along its track.
std::optional<Lengths> groundAt(const Motion& radar,
                                const std::function<Vec3(double x, double y)>& ground, double range,
                                double rangeRate, Lengths start);

/// The power that aliases into the scene's centre over the centre's own, for uniform ground.
/// `sketch` holds a sample of the pulses, and `track` the formation's centre at each of them.
struct Ambiguities {
    const Simulation& sketch;
    std::vector<Motion> track;
    const FocusSettings& settings;
    double prf = 0;

    /// From ground whose Doppler shift differs by whole pulse rates. Receivers at the right
    /// spacing along the track cancel it.
    [[nodiscard]] double azimuth() const;
    /// From the echoes of other pulses.
    [[nodiscard]] double range() const;
};

/// The ground between the half-power edges of a beam `beamWidth` wide in elevation.
double swathOfBeam(const Motion& radar, const Surface& surface, double beamWidth);

} // namespace cw::sar
