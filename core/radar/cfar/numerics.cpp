#include "core/radar/cfar/numerics.hpp"

#include <unsupported/Eigen/SpecialFunctions>

#include <numbers>

namespace cw::radar {
namespace {

/// Eigen's series grow long and then stop short, while the cube root becomes normal (Wilson and
/// Hilferty).
constexpr double largeShape = 2000;

double normalDeviate(double shape, double x) {
    return (std::cbrt(x) - 1 + 1 / (9 * shape)) * 3 * std::sqrt(shape);
}

double normalAbove(double deviate) {
    return std::erfc(deviate / std::numbers::sqrt2) / 2;
}

} // namespace

double gammaBelow(double shape, double x) {
    return shape > largeShape ? normalAbove(-normalDeviate(shape, x))
                              : Eigen::numext::igamma(shape, shape * x);
}

double gammaAbove(double shape, double x) {
    return shape > largeShape ? normalAbove(normalDeviate(shape, x))
                              : Eigen::numext::igammac(shape, shape * x);
}

double gammaLevel(double shape, double chanceAbove) {
    const auto excess = [&](double u) {
        return std::log(chanceAbove / std::max(gammaAbove(shape, std::exp(u)), 1e-300));
    };
    return std::exp(rootOf(excess, 0));
}

double gammaLogDensity(double shape, double u) {
    return shape * (std::log(shape) + u - std::exp(u)) - Eigen::numext::lgamma(shape);
}

double rootOf(const std::function<double(double)>& rising, double guess) {
    double near = guess;
    double atNear = rising(near);
    double step = atNear > 0 ? -0.1 : 0.1;
    double far = near + step;
    double atFar = rising(far);
    while ((atNear > 0) == (atFar > 0)) {
        if (std::abs(far - guess) > 100) {
            return far;
        }
        near = far;
        atNear = atFar;
        step *= 2;
        far += step;
        atFar = rising(far);
    }
    // The Illinois form of false position.
    for (int turn = 0; turn < 100 && std::abs(far - near) > 1e-7 && std::abs(atFar) > 1e-8;
         ++turn) {
        const double next = far - atFar * (far - near) / (atFar - atNear);
        const double atNext = rising(next);
        if ((atNext > 0) == (atFar > 0)) {
            atNear /= 2;
        } else {
            near = far;
            atNear = atFar;
        }
        far = next;
        atFar = atNext;
    }
    return far;
}

Distribution::Distribution(const std::function<double(double)>& logDensity, double centre,
                           double step) {
    // Far enough into the tails for a mean of 1e-16.
    constexpr double leastWeight = 1e-20;
    const double atCentre = logDensity(centre);
    for (const double stride : {step, -step}) {
        double u = centre + stride / 2;
        double weight = 1;
        while (weight > leastWeight) {
            weight = std::exp(logDensity(u) - atCentre);
            nodes_.push_back({std::exp(u), weight});
            total_ += weight;
            u += stride;
        }
    }
}

double Distribution::meanOf(const std::function<double(double)>& function) const {
    double sum = 0;
    for (const Node& node : nodes_) {
        sum += node.weight * function(node.value);
    }
    return sum / total_;
}

} // namespace cw::radar
