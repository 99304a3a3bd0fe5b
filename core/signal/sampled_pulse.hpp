#pragma once

#include "core/signal/energy_spread.hpp"

#include <optional>

namespace cw {

/// A pulse that is given by its baseband samples.
class SampledPulse {
public:
    /// Drops zeros at both ends, and scales the rest to a peak of 1. Throws InputError, without a
    /// file's name, unless the samples are finite and some are not zero.
    explicit SampledPulse(std::vector<Complex> samples, std::optional<double> statedRate = {});

    [[nodiscard]] const std::vector<Complex>& samples() const { return samples_; }
    /// How many zeros were dropped from the start.
    [[nodiscard]] std::size_t delay() const { return delay_; }
    /// The sample rate that its file gives.
    [[nodiscard]] std::optional<double> statedRate() const { return statedRate_; }
    /// The sum of the samples' powers.
    [[nodiscard]] double energy() const { return energy_; }
    /// Over cycles a sample.
    [[nodiscard]] const EnergySpread& spread() const { return spread_; }

private:
    std::vector<Complex> samples_;
    std::optional<double> statedRate_;
    std::size_t delay_ = 0;
    double energy_ = 0;
    EnergySpread spread_;
};

} // namespace cw
