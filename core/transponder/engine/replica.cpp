#include "core/transponder/engine/replica.hpp"

#include "core/transponder/quad.hpp"

#include <Eigen/Cholesky>

#include <utility>

namespace cw::transponder {
namespace {

/// The replica is a sum of four trains: the pulses early, on time and late, and what fills the dip
/// between two that touch.
constexpr int trains = 4;
using Trains = Eigen::Matrix<Complex, Eigen::Dynamic, trains>;

} // namespace

Replica::Replica(const Hearing& hearing, const Complex* video, const PulseModel& model,
                 Chips& chips)
    : first_(static_cast<std::ptrdiff_t>(hearing.centre - model.chip()) - PulseModel::width / 2),
      samples_(static_cast<std::size_t>((hearing.chips() + 1) * model.chip()) + PulseModel::width +
               2) {
    const Pulses pulses(hearing, hearing.bits);
    chips.sample(video, hearing.centre, 0, hearing.chips());
    const bool isCoherent = chips.trackCarrier(pulses);

    Trains basis = Trains::Zero(std::ssize(samples_), trains);
    const auto add = [&](int train, double chip, Complex carrier) {
        const PulseModel::Place place = PulseModel::placeOf(hearing.centre + chip * model.chip());
        Complex* to =
            &basis(PulseModel::sampleOf(place) + 1 - PulseModel::width / 2 - first_, train);
        const Quad twice{carrier.real(), carrier.imag(), carrier.real(), carrier.imag()};
        const auto& shape = model.phaseOf(place).shape;
        CW_UNROLL
        for (int i = 0; i < PulseModel::width; i += 2, to += 2) {
            putQuad(quadAt(to) + twice * Quad{shape[i], shape[i], shape[i + 1], shape[i + 1]}, to);
        }
    };
    int previous = -2;
    for (std::size_t pulse = 0; const int k : pulses.all()) {
        const Complex carrier = isCoherent ? chips.carrier.at(pulse++, k)
                                           : chips.at(k) / (chips.moduli[k % 2][k / 2] + 1e-30F);
        add(0, k - 0.5, carrier);
        add(1, k, carrier);
        add(2, k + 0.5, carrier);
        if (std::exchange(previous, k) == k - 1) {
            add(3, k - 0.5, carrier);
        }
    }

    const Eigen::Map<const Eigen::VectorXcf> heard(video + first_, basis.rows());
    Eigen::Matrix4cf products;
    Eigen::Vector4cf weights;
    for (int i = 0; i < trains; ++i) {
        weights(i) = basis.col(i).dot(heard);
        for (int j = 0; j <= i; ++j) {
            products(i, j) = basis.col(i).dot(basis.col(j));
        }
    }
    // At 2 MS/s the trains are nearly dependent.
    products.diagonal().array() += 1e-4F * products(1, 1).real();
    weights = products.llt().solve(weights).eval();
    Eigen::Map<Eigen::VectorXcf> fitted(samples_.data(), basis.rows());
    for (int i = 0; i < trains; ++i) {
        fitted += basis.col(i) * weights(i);
    }
}

void Replica::addTo(Complex* video, float factor) const {
    for (std::ptrdiff_t i = 0; i < std::ssize(samples_); ++i) {
        video[first_ + i] += factor * samples_[i];
    }
}

} // namespace cw::transponder
