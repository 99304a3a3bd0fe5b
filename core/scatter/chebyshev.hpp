#pragma once

#include <array>
#include <cstddef>

namespace cw::scatter {

/// Interpolates a smooth function over an interval from its values at Chebyshev's nodes.
class Chebyshev {
public:
    static constexpr int mostNodes = 64;

    /// The nodes ascend. They are rounded to float, and must then still differ.
    Chebyshev(double from, double to, int nodes);

    [[nodiscard]] int nodes() const { return nodes_; }
    [[nodiscard]] float place(int node) const { return places_[node]; }

    /// Writes the weight of each node, `stride` apart.
    void weightsAt(double place, float* weights, std::ptrdiff_t stride = 1) const;

private:
    int nodes_;
    std::array<float, mostNodes> places_{};
    std::array<double, mostNodes> gains_{};
};

} // namespace cw::scatter
