#pragma once

#include "core/radar/run/frame_search.hpp"

namespace cw::radar {

/// Why several processes cannot share a run's frames; null if they can.
const char* whyUnshared(const Setup& setup, Extras extras);

/// Searches every frame with the context's team. `leader` gets what a lone search would give it.
/// It is null in a follower, which ends by throwing Dismissed.
void shareFrames(const Setup& setup, Extras extras, FrameSearch& search, Collector* leader,
                 const RunContext& context);

} // namespace cw::radar
