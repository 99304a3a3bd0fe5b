#pragma once

#include <functional>
#include <vector>

namespace cw::radar {

/// The chances that a gamma variable with a mean of 1 is below, and above, x.
double gammaBelow(double shape, double x);
double gammaAbove(double shape, double x);
/// The level that it is above with that chance, however small.
double gammaLevel(double shape, double chanceAbove);
/// The logarithm of the density of such a variable's logarithm, at u.
double gammaLogDensity(double shape, double u);

/// Where a rising function is 0. The search starts at `guess`, and ends 100 away if it finds none.
double rootOf(const std::function<double(double)>& rising, double guess);

/// A positive random variable, as the nodes of a quadrature.
class Distribution {
public:
    /// From the density of its logarithm, as a logarithm and to within a constant. That has one
    /// peak, near `centre`, and is sampled `step` apart.
    Distribution(const std::function<double(double)>& logDensity, double centre, double step);

    [[nodiscard]] double meanOf(const std::function<double(double)>& function) const;

private:
    struct Node {
        double value;
        double weight;
    };
    std::vector<Node> nodes_;
    double total_ = 0;
};

} // namespace cw::radar
