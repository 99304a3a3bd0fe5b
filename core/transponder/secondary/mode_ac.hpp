#pragma once

#include "core/transponder/reply.hpp"
#include "core/transponder/video.hpp"

namespace cw::transponder {

/// The video must reach this far before a bracket and after it, in seconds.
inline constexpr double beforeBracket = 46e-6;
inline constexpr double afterBracket = 66e-6;

/// Reads the Mode A/C replies whose first framing pulses lie at some of `brackets`, and separates
/// those that overlap. The brackets are ascending times, good to a sample, at which a matched
/// filter saw two pulses 20.3 µs apart; most are phantoms. The pulses of `modeS`, which overlap the
/// video, give no replies. `snr` is ReceiverSettings::modeAcSnr. Any threads may call it at once.
std::vector<Reply> readModeAc(const Video& video, std::span<const double> brackets,
                              std::span<const Reply> modeS, double snr);

/// Sets a reply's `monopulse` and `control` from its own pulses, which lie within the video.
void measureChannels(const Video& video, Reply& reply);

} // namespace cw::transponder
