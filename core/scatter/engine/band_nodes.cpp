#include "core/scatter/engine/band_nodes.hpp"

#include "core/base/numbers.hpp"
#include "core/scatter/chebyshev.hpp"

#include <algorithm>

namespace cw::scatter {
namespace {

/// The fastest phase, in radians over half the band, that the nodes follow. On Bernstein's ellipse
/// of parameter rho the echo grows by exp(phase (rho - 1 / rho) / 2), and n nodes leave an error
/// of that times rho^-n. Any rho up to `widest` gives a bound.
double fastestPhase(int nodes, double widest) {
    constexpr double logOfTolerance = 10.5;
    constexpr int steps = 32;
    double fastest = 0;
    for (int step = 1; step <= steps; ++step) {
        const double logOfRho = std::log(std::min(widest, 50.0)) * step / steps;
        fastest = std::max(fastest, (nodes * logOfRho - logOfTolerance) / std::sinh(logOfRho));
    }
    return fastest;
}

} // namespace

std::vector<BandNodes> bandNodesOf(double firstRate, double rateStep, int frequencies, int pitch) {
    const double half = rateStep * (frequencies - 1) / 2;
    const double middle = firstRate + half;
    std::vector<BandNodes> sets;
    for (const int count : {6, 8, 12, 16, 24, 32, 48, Chebyshev::mostNodes}) {
        if (2 * count > frequencies || half == 0) {
            break;
        }
        const Chebyshev nodes(-1, 1, count);
        BandNodes& set = sets.emplace_back();
        for (int node = 0; node < count; ++node) {
            set.rates.push_back(static_cast<float>(middle + half * nodes.place(node)));
        }
        set.weights.resize(set.rates.size() * pitch);
        for (int f = 0; f < frequencies; ++f) {
            nodes.weightsAt(2.0 * f / (frequencies - 1) - 1, &set.weights[f], pitch);
        }
        // An edge's currents are singular at 0 Hz, and the ellipse stays short of that.
        const double toZero = std::exp(std::acosh(middle / std::abs(half)));
        const double perMetre = twoPi * std::abs(half);
        set.surfaceReach = static_cast<float>(fastestPhase(count, HUGE_VAL) / perMetre);
        set.edgeReach = static_cast<float>(fastestPhase(count, 1 + 0.7 * (toZero - 1)) / perMetre);
    }
    return sets;
}

double nodesForBand(double frequencies) {
    return std::min(frequencies, 16 + frequencies / 16);
}

} // namespace cw::scatter
