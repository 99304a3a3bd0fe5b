#include "core/signal/link_budget.hpp"

#include "core/base/numbers.hpp"

namespace cw {

double apertureGain(const Scenario& scenario, const ApertureFields& f, double wavelength) {
    const double area =
        scenario.quantity(f.efficiency) * scenario.quantity(f.length) * scenario.quantity(f.height);
    return 4 * pi * area / (wavelength * wavelength);
}

double pathGain(const Scenario& scenario, const NoiseFields& f, double gain, double wavelength,
                double range) {
    return std::pow(gain * wavelength, 2) / std::pow(4 * pi, 3) / std::pow(range, 4) /
           fromDecibels(scenario.quantity(f.losses));
}

double noiseDensity(const Scenario& scenario, const NoiseFields& f) {
    return boltzmann * scenario.quantity(f.temperature) *
           fromDecibels(scenario.quantity(f.noiseFigure));
}

} // namespace cw
