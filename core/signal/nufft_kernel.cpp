#include "core/signal/nufft_kernel.hpp"

#include "core/base/numbers.hpp"
#include "core/signal/linear_system.hpp"

#include <cmath>

namespace cw {
namespace {

/// Beatty, Nishimura and Pauly (2005), equation 5.
double shapeFor(int width, double oversampling) {
    const double reach = width * (1 - 0.5 / oversampling);
    return pi * std::sqrt(reach * reach - 0.8);
}

/// By its power series. std::cyl_bessel_i writes the global signgam, so two runs would race.
double besselI0(double x) {
    double sum = 1;
    double term = 1;
    for (int k = 1; term > 1e-17 * sum; ++k) {
        term *= x * x / (4.0 * k * k);
        sum += term;
    }
    return sum;
}

} // namespace

NufftKernel::NufftKernel(int width, double oversampling)
    : width_(width), shape_(shapeFor(width, oversampling)), peak_(besselI0(shape_)) {}

double NufftKernel::value(double cells) const {
    const double x = 2 * cells / width_;
    return std::abs(x) > 1 ? 0 : besselI0(shape_ * std::sqrt(1 - x * x)) / peak_;
}

double NufftKernel::response(double cyclesPerCell) const {
    const double angle = pi * width_ * cyclesPerCell;
    const double root = std::sqrt(shape_ * shape_ - angle * angle);
    return width_ * std::sinh(root) / (root * peak_);
}

std::vector<double> NufftKernel::tapPolynomial(int tap, int terms) const {
    std::vector<double> powers;
    std::vector<double> values;
    for (int node = 0; node < terms; ++node) {
        const double x = 0.5 * std::cos(pi * (node + 0.5) / terms);
        for (int power = 0; power < terms; ++power) {
            powers.push_back(std::pow(x, power));
        }
        values.push_back(value(tap - 0.5 * (width_ - 1) - x));
    }
    return solve(powers, values, terms);
}

Upsampler NufftKernel::upsampler(int factor) const {
    Upsampler filter{factor, width_, roundUp(factor, 16), {}};
    for (int tap = 0; tap < width_; ++tap) {
        for (int phase = 0; phase < filter.stride; ++phase) {
            const double offset = tap - filter.lead() - static_cast<double>(phase) / factor;
            filter.weights.push_back(phase < factor ? static_cast<float>(value(offset)) : 0);
        }
    }
    return filter;
}

} // namespace cw
