#include "core/scatter/chebyshev.hpp"

#include "core/base/numbers.hpp"

namespace cw::scatter {

Chebyshev::Chebyshev(double from, double to, int nodes) : nodes_(nodes) {
    for (int node = 0; node < nodes; ++node) {
        const double angle = pi * (node + 0.5) / nodes;
        places_.at(node) = static_cast<float>(from + (to - from) * (1 - std::cos(angle)) / 2);
    }
    // Lagrange's polynomials, for the places as they were rounded.
    for (int node = 0; node < nodes; ++node) {
        double product = 1;
        for (int other = 0; other < nodes; ++other) {
            product *= other == node ? 1 : static_cast<double>(places_[node]) - places_[other];
        }
        gains_[node] = 1 / product;
    }
}

void Chebyshev::weightsAt(double place, float* weights, std::ptrdiff_t stride) const {
    std::array<double, mostNodes> before;
    double product = 1;
    for (int node = 0; node < nodes_; ++node) {
        before[node] = gains_[node] * product;
        product *= place - places_[node];
    }
    product = 1;
    for (int node = nodes_; node-- > 0;) {
        weights[node * stride] = static_cast<float>(before[node] * product);
        product *= place - places_[node];
    }
}

} // namespace cw::scatter
