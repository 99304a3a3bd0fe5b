#pragma once

#include "core/radar/files/sample_array.hpp"

namespace cw::radar {

/// Where the pulses of a stream begin, in samples.
struct PulseGrid {
    double first = 0;
    /// From one pulse to the next, in each burst of a frame.
    std::vector<double> intervals;
    std::size_t pulsesPerBurst = 1;
    double frameLength = 0;

    [[nodiscard]] double startOf(std::size_t pulse) const;
    [[nodiscard]] bool isWhole() const;
};

/// The first `samples` of each pulse, all of which begin within the stream. Those that begin
/// between two samples are interpolated, since rounding would make an echo jitter in range, and
/// that shows as false targets beside it in Doppler.
SampleArray cutIntoPulses(const SampleArray& stream, const PulseGrid& grid, std::size_t pulses,
                          std::size_t samples);

} // namespace cw::radar
