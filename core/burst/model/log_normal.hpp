#pragma once

#include "core/base/random.hpp"

namespace cw::burst {

/// Positive random factors with a mean of 1.
class LogNormal {
public:
    LogNormal(const Random& random, double deviation)
        : random_(random), spread_(std::sqrt(std::log1p(deviation * deviation))) {}

    /// The factor whose logarithm is that many of its deviations above its mean.
    [[nodiscard]] double at(double deviate) const {
        return std::exp(spread_ * (deviate - spread_ / 2));
    }
    [[nodiscard]] double draw(std::uint64_t index) const {
        return at(std::numbers::sqrt2 * random_.complexNormal(index).real());
    }

private:
    Random random_;
    double spread_;
};

} // namespace cw::burst
