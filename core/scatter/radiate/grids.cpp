#include "core/scatter/radiate/grids.hpp"

#include "core/scatter/chebyshev.hpp"

#include <algorithm>

namespace cw::scatter {
namespace {

void fillChebyshev(const GridSide& side, std::span<float> values) {
    const Chebyshev nodes(0, side.count - 1, side.nodes);
    for (int node = 0; node < side.nodes; ++node) {
        values[side.table + node] = nodes.place(node);
    }
    for (int observer = 0; observer < side.count; ++observer) {
        nodes.weightsAt(observer, &values[side.weightsOf(0) + observer], side.pitch());
    }
}

} // namespace

// On Bernstein's ellipse of parameter rho the function grows by exp(rate (rho - 1 / rho) / 2), and
// n nodes leave an error of that times rho^-n. Any rho inside the singularities gives a bound.
double nodesNeeded(double rate, double semiMajor) {
    // These and the spare node keep the error of random scenes under 1e-4.
    constexpr double logOfTolerance = 7;
    constexpr double margin = 0.6;
    if (!(semiMajor > 1)) {
        return INFINITY;
    }
    const double widest = semiMajor + std::sqrt(semiMajor * semiMajor - 1);
    const double ratio = logOfTolerance / std::max(rate, 1e-9);
    const double best = 1.3 + 2 * std::sqrt(ratio) + 0.45 * ratio; // a fit to the minimum
    const double rho = std::min(best, 1 + margin * (widest - 1));
    return 1 + std::ceil((logOfTolerance + rate * (rho - 1 / rho) / 2) / std::log(rho));
}

int GridTables::find(int observers, int nodes) {
    const auto [entry, isNew] =
        starts_.try_emplace({observers, nodes}, static_cast<int>(values_.size()));
    if (isNew) {
        const GridSide side{0, observers, nodes, entry->second};
        values_.resize(side.weightsOf(nodes));
        if (side.isDirect()) {
            for (int node = 0; node < nodes; ++node) {
                values_[side.table + node] = static_cast<float>(node);
                values_[side.weightsOf(node) + node] = 1;
            }
        } else {
            fillChebyshev(side, values_);
        }
    }
    return entry->second;
}

} // namespace cw::scatter
