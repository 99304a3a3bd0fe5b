#include "core/signal/response.hpp"

#include "core/base/numbers.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace cw {
namespace {

constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

/// The top of the parabola through a local maximum and its neighbours; elsewhere the sample.
double topAt(std::span<const double> power, std::ptrdiff_t i) {
    if (i == 0 || i + 1 == std::ssize(power) || power[i] <= power[i - 1] ||
        power[i] < power[i + 1]) {
        return power[i];
    }
    const double slope = 0.5 * (power[i + 1] - power[i - 1]);
    return power[i] + 0.5 * slope * slope / (2 * power[i] - power[i - 1] - power[i + 1]);
}

struct Flank {
    /// The fractional index of the half-power point.
    double half = unknown;
    std::ptrdiff_t end = 0;
    bool endsInCut = false;
};

Flank descend(std::span<const double> power, std::ptrdiff_t i, int direction, double half) {
    const auto hasNext = [&] { return i + direction >= 0 && i + direction < std::ssize(power); };
    Flank flank;
    for (; hasNext() && power[i] >= half; i += direction) {
        if (const double next = power[i + direction]; next < half) {
            flank.half = static_cast<double>(i) + direction * (power[i] - half) / (power[i] - next);
        }
    }
    while (hasNext() && power[i + direction] < power[i]) {
        i += direction;
    }
    flank.end = i;
    flank.endsInCut = hasNext();
    return flank;
}

} // namespace

ResponseShape shapeOf(std::span<const double> power, std::size_t peak, double step) {
    const auto index = static_cast<std::ptrdiff_t>(peak);
    const double top = topAt(power, index);
    const Flank before = descend(power, index, -1, top / 2);
    const Flank after = descend(power, index, 1, top / 2);
    ResponseShape shape{(after.half - before.half) * step, unknown, unknown};
    if (before.endsInCut && after.endsInCut) {
        double highest = 0;
        double outside = 0;
        for (std::ptrdiff_t i = 0; i < std::ssize(power); ++i) {
            if (i < before.end || i > after.end) {
                highest = std::max(highest, topAt(power, i));
                outside += power[i];
            }
        }
        shape.peakSidelobe = toDecibels(highest / top);
        shape.integratedSidelobes = toDecibels(
            outside / std::reduce(power.begin() + before.end, power.begin() + after.end + 1));
    }
    return shape;
}

} // namespace cw
