#include "core/geometry/sgp4.hpp"

#include "core/base/error.hpp"
#include "core/base/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>

// The symbols are those of Spacetrack Report 3. Lengths are in Earth radii and times in seconds.
namespace cw {
namespace {

constexpr double earthRadius = 6'378'135;
constexpr double k2 = 0.001082616 / 2;
constexpr double a30 = 0.00000253881;
constexpr double k4 = 0.00000165597 * 3 / 8;

constexpr double squared(double x) {
    return x * x;
}

constexpr double cubed(double x) {
    return x * x * x;
}

double ke() {
    return std::sqrt(3.986008e14 / cubed(earthRadius));
}

double axisOf(double meanMotion) {
    return std::cbrt(squared(ke() / meanMotion));
}

double polynomial(const std::array<double, 4>& c, double t) {
    return c[0] + t * (c[1] + t * (c[2] + t * c[3]));
}

/// Kepler's equation for E + ω. Newton's method runs to rounding error, since stopping earlier
/// would leave steps in the path.
double solveKepler(double latitude, double ax, double ay) {
    double angle = latitude;
    for (int round = 0; round < 30; ++round) {
        const double sine = std::sin(angle);
        const double cosine = std::cos(angle);
        const double step =
            (latitude + ax * sine - ay * cosine - angle) / (1 - ax * cosine - ay * sine);
        angle += std::clamp(step, -0.95, 0.95);
        if (std::abs(step) < 1e-9) {
            break;
        }
    }
    return angle;
}

} // namespace

Sgp4::Sgp4(MeanElements elements)
    : start_(std::move(elements)), cosine_(std::cos(start_.inclination)),
      sine_(std::sin(start_.inclination)) {
    const double oblateness =
        1.5 * k2 * (3 * squared(cosine_) - 1) / std::pow(1 - squared(start_.eccentricity), 1.5);
    const double a1 = axisOf(start_.meanMotion);
    const double delta1 = oblateness / squared(a1);
    const double a0 = a1 * (1 - delta1 / 3 - squared(delta1) - 134 * cubed(delta1) / 81);
    motion_ = start_.meanMotion / (1 + oblateness / squared(a0));
    axis_ = axisOf(motion_);
    if (!(motion_ > twoPi / (225 * 60))) {
        throw InputError(fmt::format(
            "{} is a deep-space object, with a period of {:.0f} minutes; element sets need one "
            "below 225, so give state vectors for it",
            start_.name, twoPi / 60 / start_.meanMotion));
    }
    prepareGravity();
    prepareDrag();
}

void Sgp4::prepareGravity() {
    const double theta2 = squared(cosine_);
    const double beta2 = 1 - squared(start_.eccentricity);
    const double g2 = k2 / squared(axis_ * beta2);
    const double g4 = k4 / squared(squared(axis_ * beta2));
    anomalyRate_ =
        motion_ * (1 + std::sqrt(beta2) * (1.5 * g2 * (3 * theta2 - 1) +
                                           3 * g2 * g2 / 16 * (13 + theta2 * (137 * theta2 - 78))));
    perigeeRate_ = motion_ * (1.5 * g2 * (5 * theta2 - 1) +
                              3 * g2 * g2 / 16 * (7 + theta2 * (395 * theta2 - 114)) +
                              1.25 * g4 * (3 + theta2 * (49 * theta2 - 36)));
    nodeRate_ = motion_ * cosine_ *
                (-3 * g2 + 1.5 * g2 * g2 * (4 - 19 * theta2) + 2.5 * g4 * (3 - 7 * theta2));
}

void Sgp4::prepareDrag() {
    const double e = start_.eccentricity;
    const double a = axis_;
    const double theta2 = squared(cosine_);
    const double beta2 = 1 - e * e;
    // The density falls as ((q0 - s) / (r - s))⁴, and s sinks with a low perigee.
    const double perigeeHeight = (a * (1 - e) - 1) * earthRadius;
    const double s = 1 + std::clamp(perigeeHeight - 78e3, 20e3, 78e3) / earthRadius;
    const double xi = 1 / (a - s);
    const double density = squared(squared((1 + 120e3 / earthRadius - s) * xi));
    eta_ = a * e * xi;
    const double eta2 = eta_ * eta_;
    const double eEta = e * eta_;
    const double psi2 = std::abs(1 - eta2);
    const double drag = start_.drag * density / std::pow(psi2, 3.5);

    const double c1 = drag * motion_ *
                      (a * (1 + 1.5 * eta2 + eEta * (4 + eta2)) +
                       0.75 * k2 * xi / psi2 * (3 * theta2 - 1) * (8 + 3 * eta2 * (8 + eta2)));
    const double flattening = 3 * (1 - 3 * theta2) * (1 + 1.5 * eta2 - eEta * (2 + 0.5 * eta2)) +
                              0.75 * (1 - theta2) * (2 * eta2 - eEta * (1 + eta2)) *
                                  std::cos(2 * start_.argumentOfPerigee);
    eccentricityDrag_ =
        2 * motion_ * drag * a * beta2 *
        (eta_ * (2 + 0.5 * eta2) + e * (0.5 + 2 * eta2) - 2 * k2 * xi / (a * psi2) * flattening);
    nodeDrag_ = -10.5 * motion_ * k2 * cosine_ / (a * a * beta2) * c1;
    shrinking_ = {c1};
    gaining_ = {1.5 * c1};
    if (perigeeHeight < 220e3) {
        return;
    }

    eccentricitySwing_ = 2 * drag * a * beta2 * (1 + 2.75 * (eta2 + eEta) + eEta * eta2);
    if (e > 1e-4) {
        const double c3 = density * xi * a30 * motion_ * sine_ / (k2 * e);
        perigeeDrag_ = start_.drag * c3 * std::cos(start_.argumentOfPerigee);
        anomalyDrag_ = -2 * density * start_.drag / (3 * eEta);
    }
    const double d2 = 4 * a * xi * c1 * c1;
    const double d3 = 4 * a * xi * xi * (17 * a + s) * cubed(c1) / 3;
    const double d4 = 2 * a * a * cubed(xi) * (221 * a + 31 * s) * squared(c1 * c1) / 3;
    shrinking_ = {c1, d2, d3, d4};
    gaining_ = {1.5 * c1, d2 + 2 * c1 * c1, (3 * d3 + 12 * c1 * d2 + 10 * cubed(c1)) / 4,
                (3 * d4 + 12 * c1 * d3 + 6 * d2 * d2 + 15 * c1 * c1 * (2 * d2 + c1 * c1)) / 5};
}

Sgp4::Drifted Sgp4::drifted(double time) const {
    const double anomaly = start_.meanAnomaly + anomalyRate_ * time;
    const double perigee = start_.argumentOfPerigee + perigeeRate_ * time;
    const double shift =
        perigeeDrag_ * time + anomalyDrag_ * (cubed(1 + eta_ * std::cos(anomaly)) -
                                              cubed(1 + eta_ * std::cos(start_.meanAnomaly)));
    const double eccentricity =
        start_.eccentricity - eccentricityDrag_ * time -
        eccentricitySwing_ * (std::sin(anomaly + shift) - std::sin(start_.meanAnomaly));
    // Past its zero the square would lift a fallen satellite back into orbit.
    const double rootOfAxis = 1 - time * polynomial(shrinking_, time);
    const bool flies = eccentricity < 1 && eccentricity >= -0.001 && rootOfAxis > 0;
    if (!flies) {
        decayed(time);
    }
    return {axis_ * squared(rootOfAxis), std::max(eccentricity, 1e-6), perigee - shift,
            start_.ascendingNode + time * (nodeRate_ + nodeDrag_ * time),
            anomaly + perigee + motion_ * time * time * polynomial(gaining_, time)};
}

State Sgp4::operator()(double time) const {
    const auto [a, e, perigee, node, meanLatitude] = drifted(time);

    // Long-period terms.
    const double pear = a30 * sine_ / (4 * k2 * a * (1 - e * e));
    const double ax = e * std::cos(perigee);
    const double ay = e * std::sin(perigee) + pear;
    const double lead = pear * ax * (3 + 5 * cosine_) / (2 * std::max(1 + cosine_, 1.5e-12));
    const double angle = solveKepler(std::remainder(meanLatitude + lead, twoPi), ax, ay);

    const double eCos = ax * std::cos(angle) + ay * std::sin(angle);
    const double eSin = ax * std::sin(angle) - ay * std::cos(angle);
    const double beta = std::sqrt(1 - ax * ax - ay * ay);
    const double p = a * beta * beta;
    const double r = a * (1 - eCos);
    const double u = std::atan2(std::sin(angle) - ay - ax * eSin / (1 + beta),
                                std::cos(angle) - ax + ay * eSin / (1 + beta));

    // Short-period terms.
    const double theta2 = squared(cosine_);
    const double g = k2 / (p * p);
    const double cos2u = std::cos(2 * u);
    const double sin2u = std::sin(2 * u);
    const double radius =
        r * (1 - 1.5 * g * beta * (3 * theta2 - 1)) + 0.5 * g * p * (1 - theta2) * cos2u;
    if (!(radius >= 1)) {
        decayed(time);
    }
    const double uk = u - 0.25 * g * (7 * theta2 - 1) * sin2u;
    const double nodeK = node + 1.5 * g * cosine_ * sin2u;
    const double inclination = start_.inclination + 1.5 * g * cosine_ * sine_ * cos2u;
    const double wobble = g * p * ke() / std::sqrt(cubed(a));
    const double climb = ke() * std::sqrt(a) * eSin / r - wobble * (1 - theta2) * sin2u;
    const double advance =
        ke() * std::sqrt(p) / r + wobble * ((1 - theta2) * cos2u + 1.5 * (3 * theta2 - 1));

    const Vec3 n{std::cos(nodeK), std::sin(nodeK), 0};
    const Vec3 m{-n.y * std::cos(inclination), n.x * std::cos(inclination), std::sin(inclination)};
    const Vec3 outward = std::sin(uk) * m + std::cos(uk) * n;
    const Vec3 forward = std::cos(uk) * m - std::sin(uk) * n;
    return {earthRadius * radius * outward, earthRadius * (climb * outward + advance * forward)};
}

void Sgp4::decayed(double time) const {
    throw InputError(fmt::format("{} has decayed by {}; choose a time nearer to its epoch, {}",
                                 start_.name, formatInstant(later(start_.epoch, time)),
                                 formatInstant(start_.epoch)));
}

} // namespace cw
