#pragma once

// What a simulated scan looks at. Targets lie at z = 0 beside a rail, and at z = -depth under a
// plane.

#include "core/sar/simulation.hpp"
#include "core/scan/layout.hpp"

namespace cw::scan {

struct Target {
    enum class Shape { point, cylinder, sphere };

    Shape shape = Shape::point;
    Vec3 center;
    double radius = 0;
    double crossSection = 1;
};

/// Throws FieldError for one that reaches the antenna.
std::vector<Target> targetsOf(const Scenario& scenario, const Layout& layout);

/// Points as they are, and of the others the side that the middle of the scan lights, as patches
/// with the weights of physical optics. `frequency` is that in free space of the same wavelength.
sar::Scene sceneOf(const Scenario& scenario, const Layout& layout, const Axis& frequency);

/// The echoes that are the same at every position, at the true frequencies.
std::vector<Complex> clutterOf(const Scenario& scenario, const Axis& frequency);

/// The power that a field of noise or clutter gives, which is 0 at its least level.
double powerOfLevel(const Scenario& scenario, const Field& field);

} // namespace cw::scan
