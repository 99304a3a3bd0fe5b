#include "core/signal/energy_spread.hpp"

namespace cw {

EnergySpread::EnergySpread(std::span<const Complex> spectrum, const Axis& frequency) {
    const auto group = divideUp<std::size_t>(spectrum.size(), 1 << 16);
    edges_ = {frequency.start - frequency.step / 2, frequency.step * static_cast<double>(group),
              divideUp(spectrum.size(), group) + 1};
    shares_.resize(edges_.count);
    double sum = 0;
    for (std::size_t k = 0; k < spectrum.size(); ++k) {
        sum += powerOf(spectrum[k]);
        shares_[k / group + 1] = sum;
    }
    for (double& share : shares_) {
        share /= sum;
    }
}

double EnergySpread::below(double frequency) const {
    const double place = (edges_.clamp(frequency) - edges_.start) / edges_.step;
    const std::size_t cell = std::min(static_cast<std::size_t>(place), edges_.count - 2);
    return std::lerp(shares_[cell], shares_[cell + 1], place - static_cast<double>(cell));
}

double EnergySpread::quantile(double share) const {
    const auto above = std::lower_bound(shares_.begin() + 1, shares_.end() - 1, share);
    return edges_.at(static_cast<std::size_t>(above - shares_.begin())) -
           edges_.step * (*above - share) / (*above - above[-1]);
}

} // namespace cw
