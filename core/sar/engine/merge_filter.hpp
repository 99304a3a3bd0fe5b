#pragma once

#include "core/sar/engine/rows.hpp"

namespace cw::sar {

/// Interpolates between evenly spaced looks with the least worst error over a band. Merging is its
/// transpose: each measured look is shared among the looks that would interpolate it.
class MergeFilter {
public:
    /// That with the widest band whose error nowhere exceeds this amplitude.
    static const MergeFilter& within(double error);

    /// Cycles from one look to the next, at most 1/2.
    [[nodiscard]] double edge() const { return edge_; }
    /// For a place `fraction` of the way between the two middle taps.
    [[nodiscard]] MergeWeights weightsAt(double fraction) const;

private:
    static constexpr int terms = 7;

    explicit MergeFilter(double edge);
    /// Over the places between two looks.
    [[nodiscard]] double errorAt(double cycles) const;

    double edge_;
    double error_ = 0;
    /// [power of fraction - 1/2][tap]
    std::array<std::array<float, mergeTaps>, terms> polynomials_{};
};

} // namespace cw::sar
