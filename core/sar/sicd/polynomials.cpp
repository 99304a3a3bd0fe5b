#include "core/sar/sicd/polynomials.hpp"

#include "core/signal/linear_system.hpp"

namespace cw::sar::sicd {
namespace {

constexpr std::size_t highestPathOrder = 9;
constexpr double pathTolerance = 1e-3;

/// Solves for x scaled to -1..1 and y less its first value, where the equations keep their digits.
std::vector<double> fit(const std::vector<double>& x, const std::vector<double>& y,
                        std::size_t order) {
    const std::size_t terms = order + 1;
    const double middle = (x.front() + x.back()) / 2;
    const double scale = 2 / (x.back() - x.front());
    std::vector<double> normal(terms * terms);
    std::vector<double> moments(terms);
    std::vector<double> powers(terms, 1);
    for (std::size_t n = 0; n < x.size(); ++n) {
        for (std::size_t i = 1; i < terms; ++i) {
            powers[i] = powers[i - 1] * (x[n] - middle) * scale;
        }
        for (std::size_t i = 0; i < terms; ++i) {
            moments[i] += powers[i] * (y[n] - y.front());
            for (std::size_t j = 0; j < terms; ++j) {
                normal[i * terms + j] += powers[i] * powers[j];
            }
        }
    }
    const std::vector<double> scaled = solve(normal, moments, static_cast<int>(terms));
    // Horner's rule, with polynomials in x for numbers.
    std::vector<double> plain(terms);
    for (std::size_t i = terms; i-- > 0;) {
        for (std::size_t j = terms; j-- > 0;) {
            plain[j] = scale * ((j > 0 ? plain[j - 1] : 0) - middle * plain[j]);
        }
        plain[0] += scaled[i];
    }
    plain[0] += y.front();
    return plain;
}

/// Chebyshev's extrema, which keep a fit's error even.
std::vector<double> nodesOver(const Axis& axis, std::size_t count) {
    std::vector<double> nodes(count);
    for (std::size_t i = 0; i < count; ++i) {
        const double angle = pi * static_cast<double>(i) / static_cast<double>(count - 1);
        nodes[i] = std::lerp(axis.start, axis.last(), (1 - std::cos(angle)) / 2);
    }
    return nodes;
}

} // namespace

std::vector<double> atFirst(const Polynomial2& polynomial, double x) {
    std::vector<double> inY(polynomial.coefficient.front().size());
    for (std::size_t i = polynomial.coefficient.size(); i-- > 0;) {
        for (std::size_t j = 0; j < inY.size(); ++j) {
            inY[j] = inY[j] * x + polynomial.coefficient[i][j];
        }
    }
    return inY;
}

std::vector<Vec3> fitPath(const std::vector<double>& times, const std::vector<Vec3>& positions) {
    std::vector<Vec3> path;
    std::vector<double> along(positions.size());
    for (std::size_t order = 1; order <= std::min(highestPathOrder, times.size() - 1); ++order) {
        path.assign(order + 1, {});
        for (const auto part : {&Vec3::x, &Vec3::y, &Vec3::z}) {
            std::ranges::transform(positions, along.begin(), part);
            const std::vector<double> coefficients = fit(times, along, order);
            for (std::size_t i = 0; i <= order; ++i) {
                path[i].*part = coefficients[i];
            }
        }
        double worst = 0;
        for (std::size_t n = 0; n < times.size(); ++n) {
            worst = std::max(worst, distance(evaluate(path, times[n]), positions[n]));
        }
        if (worst < pathTolerance) {
            break;
        }
    }
    return path;
}

Polynomial2 fitOver(const Axis& x, const Axis& y, std::size_t order,
                    const std::function<double(double x, double y)>& function) {
    const std::vector<double> xs = nodesOver(x, order + 3);
    const std::vector<double> ys = nodesOver(y, order + 3);
    // On a grid, least squares can take one variable after the other.
    std::vector<std::vector<double>> inX;
    std::vector<double> line(xs.size());
    for (const double atY : ys) {
        std::ranges::transform(xs, line.begin(), [&](double atX) { return function(atX, atY); });
        inX.push_back(fit(xs, line, order));
    }
    Polynomial2 polynomial;
    polynomial.coefficient.resize(order + 1);
    for (std::size_t i = 0; i <= order; ++i) {
        std::ranges::transform(inX, line.begin(), [i](const auto& terms) { return terms[i]; });
        polynomial.coefficient[i] = fit(ys, line, order);
    }
    return polynomial;
}

} // namespace cw::sar::sicd
