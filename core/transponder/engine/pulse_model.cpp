#include "core/transponder/engine/pulse_model.hpp"

#include "core/signal/taper.hpp"
#include "core/transponder/engine/front_plan.hpp"

namespace cw::transponder {
namespace {

/// The share of the sample rate that a typical tuner passes.
constexpr double passband = 0.9;

} // namespace

PulseModel::PulseModel(double rate)
    : chip_(rate * chipSeconds), chipStep_(std::llround(chip_ * 0x1p32)),
      taps_(rate < 5.5e6 ? 4 : width), edge_{0} {
    const std::vector<double> window = taperWeights(Taper::hann, std::size_t{width} * phases);
    for (int i = 0; i < width * phases; ++i) {
        const double samples = (i + 0.5) / phases - width / 2.0;
        edge_.push_back(edge_.back() + window[i] * sinc(passband * samples));
    }
    std::vector<Overlap> own(phases);
    for (int index = 0; index < phases; ++index) {
        Phase& phase = phases_[index];
        const auto fromCentre = [&](int j, int count) {
            const int sample = j + 1 - count / 2;
            return sample - static_cast<double>(index) / phases;
        };
        for (int j = 0; j < width; ++j) {
            phase.shape.at(j) = at(fromCentre(j, width));
        }
        for (int j = 0; j < taps_; ++j) {
            const float weight = at(fromCentre(j, taps_));
            phase.weights.at(2UL * j) = phase.weights.at(2UL * j + 1) = weight;
            for (int lag = 0; lag < 4; ++lag) {
                const double from = fromCentre(j, taps_);
                own[index].at(lag) +=
                    weight * (at(from - lag * chip_) + at(from + lag * chip_)) / 2;
            }
        }
    }
    // Unless a chip is a whole number of samples, a reply's pulses fall at many phases.
    constexpr int chips = 128;
    for (int index = 0; index < phases; ++index) {
        for (int k = 0; k < chips; ++k) {
            const Overlap& other = own[(index + std::lround(k * chip_ * phases)) % phases];
            for (int lag = 0; lag < 4; ++lag) {
                phases_[index].overlap.at(lag) += other.at(lag) / chips;
            }
        }
    }
}

double PulseModel::edgeAt(double samples) const {
    const double place = std::clamp(samples + width / 2.0, 0.0, width - 1e-9) * phases;
    const auto below = static_cast<std::size_t>(place);
    return std::lerp(edge_[below], edge_[below + 1], place - static_cast<double>(below)) /
           edge_.back();
}

float PulseModel::at(double samples) const {
    return static_cast<float>(edgeAt(samples + chip_ / 2) - edgeAt(samples - chip_ / 2));
}

} // namespace cw::transponder
