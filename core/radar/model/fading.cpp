#include "core/radar/model/fading.hpp"

#include "core/radar/echo/receiver_plan.hpp"
#include "core/signal/chirp_z.hpp"

#include <algorithm>

namespace cw::radar {
namespace {

// All three are in durations.
/// Between snapshots. The power then ripples by under 0.1 % along a burst.
constexpr double spacing = 0.8;
/// The filter is cut here, at -139 dB, lest the cut spread strong clutter over every row.
constexpr double reach = 4;
/// Snapshots further beyond the ends of a burst would add under 0.01 % of its power.
constexpr double margin = 2.4;

/// In pulses.
constexpr int foldedReach = 6;

/// The root of a Gaussian spectrum that is folded round the pulse rate, as a filter.
std::vector<double> foldedFilter(double width) {
    constexpr int size = 32;
    std::vector<double> taps(foldedReach + 1);
    for (int k = 0; k < size; ++k) {
        const double frequency = static_cast<double>(k) / size;
        double power = 0;
        for (int fold = -6; fold <= 6; ++fold) {
            power += std::exp(-0.5 * std::pow((frequency + fold) / width, 2));
        }
        power /= std::sqrt(twoPi) * width;
        for (int lag = 0; lag <= foldedReach; ++lag) {
            taps[lag] += std::sqrt(power) * std::cos(twoPi * frequency * lag) / size;
        }
    }
    return taps;
}

} // namespace

Fading::Fading(int pulses, double center, double width)
    : center_(center), duration_(width * pulses < 1e-7 ? HUGE_VAL : 1 / (twoPi * width)) {
    if (std::isinf(duration_)) {
        return;
    }
    if (spacing * duration_ > 1) {
        step_ = spacing * duration_;
        snapshots_ = static_cast<int>((pulses - 1 + 2 * margin * duration_) / step_) + 1;
        terms_ = static_cast<int>(std::ceil((clutterGroup - 1 + 2 * reach * duration_) / step_));
    } else {
        // Past a whole turn the folded spectrum is flat.
        taps_ = foldedFilter(std::min(width, 1.0));
        snapshots_ = pulses + 2 * foldedReach;
        terms_ = clutterGroup + 2 * foldedReach;
    }
    terms_ = std::min(terms_, snapshots_);
    start_ = (pulses - 1 - (snapshots_ - 1) * step_) / 2;
}

int Fading::firstOf(int group) const {
    const double middle = (group * clutterGroup + 0.5 * (clutterGroup - 1) - start_) / step_;
    return std::clamp(static_cast<int>(std::lround(middle - 0.5 * (terms_ - 1))), 0,
                      snapshots_ - terms_);
}

Complex Fading::weight(int pulse, int snapshot) const {
    const double lag = std::abs(pulse - start_ - snapshot * step_);
    double amplitude = 1;
    if (!taps_.empty()) {
        amplitude = lag <= foldedReach ? taps_[std::lround(lag)] : 0;
    } else if (snapshots_ > 1) {
        amplitude =
            std::sqrt(spacing * std::sqrt(2 / pi)) * std::exp(-std::pow(lag / duration_, 2));
    }
    return static_cast<float>(amplitude) * phasor(center_ * pulse);
}

} // namespace cw::radar
