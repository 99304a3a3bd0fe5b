#include "core/radar/design/point_response.hpp"

#include "core/signal/chirp_z.hpp"

#include <array>

namespace cw::radar {

double PointResponse::coherence(double velocity, double acceleration, double columns,
                                double rows) const {
    std::complex<double> sum;
    double weights = 0;
    for (std::size_t q = 0; q < window.size(); ++q) {
        const double t = timeOf(q);
        const double bend = 0.5 * acceleration * t * t;
        sum += window[q] * range->lobe.at(columns - (velocity * t + bend) / cell) *
               phasor(2 * (rows * row * t - bend) / wavelength);
        weights += window[q];
    }
    return std::abs(sum) / weights;
}

double gainAt(const Hypothesis& hypothesis, double row) {
    const double below = std::floor(row);
    const auto at = [&](double index) {
        return hypothesis
            .rowGain[wrap(static_cast<int>(index), static_cast<int>(hypothesis.rowGain.size()))];
    };
    return at(below) * std::pow(at(below + 1) / at(below), row - below);
}

int cancellerCovariance(int order, int lag) {
    constexpr std::array<std::array<int, 3>, 3> byOrder{{{1, 0, 0}, {2, -1, 0}, {6, -4, 1}}};
    return byOrder.at(order).at(lag);
}

} // namespace cw::radar
