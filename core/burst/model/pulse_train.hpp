#pragma once

#include "core/burst/model/log_normal.hpp"
#include "core/burst/model/sky.hpp"

namespace cw::burst {

/// The pulses of one of a sky's pulsars. Pulse k comes k periods after the one that it names.
class PulseTrain {
public:
    PulseTrain(const Sky& sky, std::size_t item)
        : nulls_(sky.seed, "nulls", static_cast<std::uint32_t>(item)),
          strengths_({sky.seed, "pulses", static_cast<std::uint32_t>(item)},
                     sky.pulsars[item].variation),
          nulling_(sky.pulsars[item].nulling) {}

    /// Over the mean. It is 0 for a null.
    [[nodiscard]] double strength(std::int64_t k) const {
        return nulls_.uniform(k) < nulling_ ? 0 : strengths_.draw(k);
    }
    /// What one pulse in 30,000 exceeds.
    [[nodiscard]] double highStrength() const { return strengths_.at(4); }

private:
    Random nulls_;
    LogNormal strengths_;
    double nulling_;
};

} // namespace cw::burst
