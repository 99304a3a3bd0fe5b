#include "core/signal/smoothing_spline.hpp"

namespace cw {

// Coefficient i belongs to knot i - 1, so that the first and last knots have their three.
SmoothingSpline::SmoothingSpline(const Axis& knots, std::span<const double> places)
    : band_(knots.count + 2) {
    bases_.reserve(places.size());
    for (const double place : places) {
        const double at = (place - knots.start) / knots.step;
        const auto first = static_cast<std::size_t>(at);
        const double t = at - static_cast<double>(first);
        const double u = 1 - t;
        bases_.push_back({first,
                          {u * u * u / 6, 2.0 / 3 - t * t * (1 - t / 2),
                           2.0 / 3 - u * u * (1 - u / 2), t * t * t / 6}});
        add(first, bases_.back().weights, 1);
    }
    const double density =
        std::max(1.0, static_cast<double>(places.size()) / static_cast<double>(knots.count));
    for (std::size_t first = 0; first + 3 < band_.size(); ++first) {
        add(first, {-1, 3, -3, 1}, 1e-4 * density);
        // Fewer than three places leave the curvature or the slope open.
        add(first, {1, -1, -1, 1}, 1e-11 * density);
        add(first, {-1, -1, 1, 1}, 1e-13 * density);
    }
    factorize();
}

void SmoothingSpline::add(std::size_t first, const std::array<double, 4>& weights, double scale) {
    for (std::size_t i = 0; i < 4; ++i) {
        for (std::size_t j = i; j < 4; ++j) {
            band_[first + i][j - i] += scale * weights[i] * weights[j];
        }
    }
}

void SmoothingSpline::factorize() {
    for (std::size_t row = 0; row < band_.size(); ++row) {
        for (std::size_t i = 1; i < 4 && row + i < band_.size(); ++i) {
            const double factor = band_[row][i] / band_[row][0];
            for (std::size_t j = i; j < 4; ++j) {
                band_[row + i][j - i] -= factor * band_[row][j];
            }
            band_[row][i] = factor;
        }
    }
}

std::vector<Vec3> SmoothingSpline::fit(std::span<Vec3> values) const {
    const Vec3 origin = values[values.size() / 2];
    const std::size_t size = band_.size();
    std::vector<Vec3> terms(size + 3);
    for (std::size_t q = 0; q < values.size(); ++q) {
        values[q] = values[q] - origin;
        for (std::size_t i = 0; i < 4; ++i) {
            Vec3& term = terms[bases_[q].first + i];
            term = term + bases_[q].weights[i] * values[q];
        }
    }
    for (std::size_t row = 0; row < size; ++row) {
        for (std::size_t i = 1; i < 4; ++i) {
            terms[row + i] = terms[row + i] - band_[row][i] * terms[row];
        }
    }
    for (std::size_t row = size; row-- > 0;) {
        terms[row] = (1 / band_[row][0]) * terms[row];
        for (std::size_t i = 1; i < 4; ++i) {
            terms[row] = terms[row] - band_[row][i] * terms[row + i];
        }
    }
    for (std::size_t q = 0; q < values.size(); ++q) {
        for (std::size_t i = 0; i < 4; ++i) {
            values[q] = values[q] - bases_[q].weights[i] * terms[bases_[q].first + i];
        }
    }
    std::vector<Vec3> curve(size - 2);
    for (std::size_t knot = 0; knot < curve.size(); ++knot) {
        curve[knot] = origin + (1.0 / 6) * (terms[knot] + 4 * terms[knot + 1] + terms[knot + 2]);
    }
    return curve;
}

} // namespace cw
