#pragma once

#include "core/lunar/focus/targets.hpp"

namespace cw::lunar {

/// Has the context's team focus the columns from `done` on, each process a stretch of the track at
/// a time. The leader's `take` gets the strips in order, and its meter and its collect learn what
/// the others found.
void shareStrips(const Processor& processor, std::size_t done, bool keepPixels, TargetMeter& meter,
                 const std::function<void(const Strip&)>& take, const RunContext& context);

} // namespace cw::lunar
