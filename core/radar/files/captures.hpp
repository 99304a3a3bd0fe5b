#pragma once

#include "core/radar/files/container.hpp"

namespace cw::radar {

/// How a SigMF recording's captures lie in the stream that was recorded.
struct CapturePattern {
    /// Above 0 for several captures of one length, such as of a pulse or a burst each.
    std::size_t length = 0;
    /// From the start of one of those to that of the next.
    double step = 0;
    /// The sample of the file before which the first gap lies.
    std::optional<std::uint64_t> firstGap;
};

CapturePattern patternOf(const Container& container);

/// Both throw InputError.
void requireOneFrequency(const Container& container);
void requireGapsBetweenPulses(const Container& container, std::size_t samples);

} // namespace cw::radar
