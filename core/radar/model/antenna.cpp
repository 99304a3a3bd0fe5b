#include "core/radar/model/antenna.hpp"

#include "core/base/numbers.hpp"
#include "core/geometry/beam.hpp"
#include "core/radar/fields.hpp"
#include "core/scenario/units.hpp"
#include "core/signal/link_budget.hpp"

#include <fmt/format.h>

namespace cw::radar {
namespace {

/// The two-way beamwidth over the one-way one.
constexpr double twoWayWidth = 0.72;

/// The integral of sinc⁴ is 2 / 3. A tiny antenna sees no more than a half plane.
double spanOf(double side) {
    return std::min(2 / (3 * side), pi);
}

} // namespace

Antenna::Antenna(const Scenario& scenario, double wavelength) {
    const AntennaFields& f = fields().antenna;
    length = scenario.isAuto(f.beamwidth) ? scenario.quantity(f.length) / wavelength
                                          : sideOf(scenario.quantity(f.beamwidth) * degree);
    height = scenario.quantity(f.height) / wavelength;
    // A beamwidth stands for the length that would give it.
    gain = scenario.isAuto(f.gain) ? apertureGain(scenario, f, wavelength) * length * wavelength /
                                         scenario.quantity(f.length)
                                   : fromDecibels(scenario.quantity(f.gain));
    const std::size_t beams = countOf(scenario, f.beams);
    const double spacing = scenario.isAuto(f.spacing) ? twoWayWidth * beamwidthOf(length)
                                                      : scenario.quantity(f.spacing) * degree;
    const double outermost = 0.5 * static_cast<double>(beams - 1) * spacing;
    if (outermost > pi / 2 + 1e-9) {
        scenario.reject(f.beams, fmt::format("reach {} from the middle, past 90 deg; use fewer, or "
                                             "lower antenna.spacing",
                                             formatFigure(outermost / degree, "deg")));
    }
    for (std::size_t beam = 0; beam < beams; ++beam) {
        azimuths.push_back(static_cast<double>(beam) * spacing - outermost);
    }
}

double Antenna::pattern(std::size_t beam, double azimuth) const {
    return sinc(length * std::sin(std::min(std::abs(azimuth - azimuths[beam]), pi / 2)));
}

double Antenna::azimuthSpan() const {
    return spanOf(length);
}

double Antenna::elevationSpan() const {
    return spanOf(height);
}

} // namespace cw::radar
