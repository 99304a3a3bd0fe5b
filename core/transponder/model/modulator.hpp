#pragma once

#include "core/transponder/model/simulation.hpp"

#include <functional>

namespace cw::transponder {

/// No reply lasts longer, in seconds.
inline constexpr double longestReply = 120e-6;

/// From its first leading edge to its last trailing one.
double airtimeOf(const Reply& reply);

/// The noise that a simulation has in its whole band, in decibels of full scale.
double noiseLevelOf(const Simulation& simulation);

/// Gives the replies that begin from `start` to before `end`, in the order of time. It is asked for
/// stretches that follow each other.
using ReplySupply = std::function<std::vector<TrueReply>(double start, double end)>;

/// The pulses of any replies, in noise. Of a reply it takes the time, the content and the level,
/// with the frequency, the phase and the gains beside it. `noise` is in decibels of full scale.
std::unique_ptr<Signal> modulate(const SignalInfo& info, double noise, std::uint64_t seed,
                                 ReplySupply supply);

} // namespace cw::transponder
