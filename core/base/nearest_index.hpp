#pragma once

#include "core/base/axis.hpp"

#include <cmath>

namespace cw {

/// Of the sample of an ascending axis that is nearest to a value, which may lie beyond its ends.
inline int nearestIndex(const Axis& axis, double value) {
    return static_cast<int>(std::lround((axis.clamp(value) - axis.start) / axis.step));
}

} // namespace cw
