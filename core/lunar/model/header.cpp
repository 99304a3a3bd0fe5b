#include "core/lunar/model/header.hpp"

#include "core/scenario/units.hpp"

#include <fmt/format.h>

namespace cw::lunar {

std::optional<WaveformFault> findFault(const Header& header) {
    using In = WaveformFault::In;
    constexpr double leastTimeBandwidth = 16;
    constexpr double mostSamplesInInterval = 65536;
    constexpr double fewestPulses = 48;
    if (header.sampleRate < header.bandwidth) {
        return {{In::sampleRate, fmt::format("is below the bandwidth; it must be at least {}",
                                             formatFigure(header.bandwidth, "Hz"))}};
    }
    if (header.pulseLength * header.bandwidth < leastTimeBandwidth) {
        return {{In::pulseLength,
                 fmt::format("is too short to tell the direct signal from noise; it must be at "
                             "least {}",
                             formatFigure(leastTimeBandwidth / header.bandwidth, "s"))}};
    }
    if (header.pulseLength > header.pulseInterval / 2) {
        return {{In::pulseLength,
                 fmt::format("is more than half of the pulse interval; it must be at most {}",
                             formatFigure(header.pulseInterval / 2, "s"))}};
    }
    if (header.pulseInterval * header.sampleRate > mostSamplesInInterval) {
        return {
            {In::pulseInterval,
             fmt::format("holds more than {} samples; at this sample rate it must be at most {}",
                         mostSamplesInInterval,
                         formatFigure(mostSamplesInInterval / header.sampleRate, "s"))}};
    }
    if (header.duration() < fewestPulses * header.pulseInterval) {
        return {{In::duration,
                 fmt::format("is too short to follow the pulses; it must span at least {}",
                             formatFigure(fewestPulses * header.pulseInterval, "s"))}};
    }
    return std::nullopt;
}

} // namespace cw::lunar
