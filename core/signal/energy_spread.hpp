#pragma once

#include "core/base/axis.hpp"
#include "core/base/numbers.hpp"

#include <span>
#include <vector>

namespace cw {

/// How a signal's energy is spread over frequency, in a table that is small and quick to ask.
class EnergySpread {
public:
    EnergySpread() = default;
    /// The spectrum is not all zero.
    EnergySpread(std::span<const Complex> spectrum, const Axis& frequency);

    /// The share of the energy between two frequencies.
    [[nodiscard]] double between(double low, double high) const { return below(high) - below(low); }
    /// The frequency below which this share lies.
    [[nodiscard]] double quantile(double share) const;

private:
    [[nodiscard]] double below(double frequency) const;

    Axis edges_;
    /// The share below each edge.
    std::vector<double> shares_;
};

} // namespace cw
