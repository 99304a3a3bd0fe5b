#pragma once

#include <algorithm>
#include <span>
#include <vector>

namespace cw {

/// Reorders the values, of which there is at least one.
template <class T>
T quantileOf(std::span<T> values, double share) {
    const auto nth = values.begin() +
                     static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
    std::nth_element(values.begin(), nth, values.end());
    return *nth;
}

inline double medianOf(std::vector<double> values) {
    return quantileOf(std::span(values), 0.5);
}

} // namespace cw
