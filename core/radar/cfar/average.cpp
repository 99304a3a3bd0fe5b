#include "core/radar/cfar/average.hpp"

#include "core/base/numbers.hpp"
#include "core/radar/cfar/numerics.hpp"

#include <algorithm>
#include <array>

namespace cw::radar {
namespace {

/// Entry k is s^k times the k-th derivative of the cumulant generating function K, at the saddle s.
using Cumulants = std::array<double, 5>;

/// The chance that the form is positive: Lugannani and Rice's formula with Daniels's second term.
double saddlepointTail(const Cumulants& k) {
    const double w = std::sqrt(std::max(-2 * k[0], 0.0));
    if (w < 0.05) {
        return 0.5;
    }
    const double u = std::sqrt(k[2]);
    const double skew = k[3] / (k[2] * u);
    const double kurtosis = k[4] / (k[2] * k[2]);
    const double first = 1 / u - 1 / w;
    const double second = (kurtosis / 8 - 5 * skew * skew / 24) / u - skew / (2 * u * u) -
                          1 / (u * u * u) + 1 / (w * w * w);
    const double tail = std::erfc(w / std::numbers::sqrt2) / 2 +
                        std::exp(k[0]) / std::sqrt(twoPi) * (first + second);
    return std::max(tail, 1e-300);
}

} // namespace

double Average::mean() const {
    double sum = 0;
    for (const Mode& mode : modes) {
        sum += mode.weight * mode.power;
    }
    return sum;
}

double Average::worth(double tilt) const {
    double sum = 0;
    double squares = 0;
    for (const Mode& mode : modes) {
        const double power = mode.power / (1 + tilt * mode.power);
        sum += mode.weight * power;
        squares += mode.weight * power * power;
    }
    return sum * sum / squares;
}

// With t = s x factor as the tilt, each look has
//     K(s) = -(the sum of weight log(1 + t power)) - log g(s), where g(s) = 1 - s h(t)
// and h(t) = 1 - the sum over leaks of weight t / (1 + t power). K'(s) = 0 gives s from t.
Operation operationAtTilt(const Average& average, double looks, double tilt) {
    Cumulants k{};
    double depth = 0;
    for (const Mode& mode : average.modes) {
        const double lost = tilt * mode.power / (1 + tilt * mode.power);
        depth += mode.weight * lost;
        k[0] -= mode.weight * std::log1p(tilt * mode.power);
        k[2] += mode.weight * lost * lost;
        k[3] -= 2 * mode.weight * lost * lost * lost;
        k[4] += 6 * mode.weight * lost * lost * lost * lost;
    }
    double h = 1;
    double slope = 1; // of t h(t)
    Cumulants g{};
    for (const Mode& leak : average.leaks) {
        const double kept = 1 / (1 + tilt * leak.power);
        const double term = leak.weight * tilt * kept;
        h -= term;
        slope -= term * (1 + kept);
        g[2] += 2 * term * kept * kept;
        g[3] -= 6 * term * kept * kept * (1 - kept);
        g[4] += 24 * term * kept * kept * (1 - kept) * (1 - kept);
    }
    // Both are positive but for rounding.
    slope = std::max(slope, 1e-12);
    h = std::max(h, slope);
    for (double& derivative : g) {
        derivative *= depth / slope;
    }
    const double d2 = depth * depth;
    k[0] += std::log1p(depth * h / slope);
    k[2] -= g[2] - d2;
    k[3] -= g[3] + 3 * g[2] * depth - 2 * d2 * depth;
    k[4] -= g[4] + 4 * g[3] * depth - 3 * g[2] * g[2] + 12 * g[2] * d2 - 6 * d2 * d2;
    for (double& cumulant : k) {
        cumulant *= looks;
    }
    return {tilt, tilt * (h + slope / depth), saddlepointTail(k), depth};
}

Operation operationAtRate(const Average& average, double looks, double rate) {
    const auto at = [&](double u) { return operationAtTilt(average, looks, std::exp(u)); };
    const double guess = -std::log(rate) / (std::sqrt(looks) * average.mean());
    return at(rootOf([&](double u) { return std::log(std::log(at(u).rate) / std::log(rate)); },
                     std::log(guess)));
}

Operation operationAtFactor(const Average& average, double looks, double factor) {
    const auto at = [&](double u) { return operationAtTilt(average, looks, std::exp(u)); };
    const double guess = std::max(factor - 1 / average.mean(), 1e-3 * factor);
    return at(rootOf([&](double u) { return std::log(at(u).factor / factor); }, std::log(guess)));
}

double equalLooks(const std::vector<double>& powers, double rate) {
    const double strongest = std::ranges::max(powers);
    double threshold = 0;
    const auto excess = [&](double u) {
        const double saddle = 1 / (strongest * (1 + std::exp(-u)));
        Cumulants k{};
        for (const double power : powers) {
            const double gained = saddle * power / (1 - saddle * power);
            k[0] += std::log1p(gained) - gained;
            k[1] += gained;
            k[2] += gained * gained;
            k[3] += 2 * gained * gained * gained;
            k[4] += 6 * gained * gained * gained * gained;
        }
        threshold = k[1] / saddle;
        return std::log(rate / saddlepointTail(k));
    };
    excess(rootOf(excess, 0));
    return std::exp(rootOf(
        [&](double u) {
            return std::log(rate / std::max(gammaAbove(std::exp(u), threshold), 1e-300));
        },
        0));
}

} // namespace cw::radar
