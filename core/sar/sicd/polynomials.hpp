#pragma once

// Coefficients run from the constant up, as SICD stores them.

#include "core/sar/cphd/nga_xml.hpp"

#include <functional>

namespace cw::sar::sicd {

using nga::Polynomial2;

/// T is double or Vec3.
template <class T>
T evaluate(const std::vector<T>& coefficients, double x) {
    T sum{};
    for (std::size_t i = coefficients.size(); i-- > 0;) {
        sum = x * sum + coefficients[i];
    }
    return sum;
}

template <class T>
std::vector<T> derivative(const std::vector<T>& coefficients) {
    std::vector<T> rates;
    for (std::size_t i = 1; i < coefficients.size(); ++i) {
        rates.push_back(static_cast<double>(i) * coefficients[i]);
    }
    return rates;
}

/// The polynomial in y that is left at one x.
std::vector<double> atFirst(const Polynomial2& polynomial, double x);

/// By least squares, and of the lowest order from 1 on that passes within a millimetre, or else of
/// order 9. The times ascend, and there are at least two.
std::vector<Vec3> fitPath(const std::vector<double>& times, const std::vector<Vec3>& positions);

/// Of this order in each variable, over the span of two axes.
Polynomial2 fitOver(const Axis& x, const Axis& y, std::size_t order,
                    const std::function<double(double x, double y)>& function);

} // namespace cw::sar::sicd
