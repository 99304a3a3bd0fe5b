#pragma once

// A pulse of zeros among strong echoes would spread them over every Doppler row. So what is lost is
// predicted from the pulses around it, which carries the echoes across the gap and adds no noise.

#include "core/base/numbers.hpp"

#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace cw::radar {

/// The same samples of every pulse of one burst and channel.
struct Strip {
    std::size_t pulses = 0;
    std::size_t samples = 0;
    /// Ascending.
    std::vector<std::size_t> lost{};
    /// Gives the samples of a pulse that is not lost.
    std::function<void(std::size_t pulse, std::span<Complex> samples)> read{};
};

/// The lost pulses' samples, as [pulse][sample], or nothing if too much is lost for a sound map.
/// `window` weights the pulses in the Doppler filters.
std::optional<std::vector<Complex>> mend(const Strip& strip, std::span<const float> window);

} // namespace cw::radar
