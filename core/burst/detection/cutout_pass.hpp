#pragma once

#include "core/burst/clean/settings.hpp"
#include "core/burst/detection/cutout.hpp"
#include "core/burst/source.hpp"
#include "core/run/kind.hpp"

namespace cw::burst {

/// Gets a finished cut-out, and the index of its request.
using CutoutSink = std::function<void(std::size_t index, Cutout cutout)>;

/// Reads and cleans just the stretches that the requests touch, and hands over each cut-out once it
/// is whole, in any order. That takes one pass, or more if the cut-outs that are open at once do
/// not fit the context's memory. It obeys the context's `stop`, and calls `onProgress` from 0 to 1.
void gatherCutouts(const Source& source, const CleanSettings& cleaning,
                   std::span<const CutoutRequest> requests, const RunContext& context,
                   const CutoutSink& sink);

/// For a few requests: all their cut-outs, in order.
std::vector<Cutout> gatherCutouts(const Source& source, const CleanSettings& cleaning,
                                  std::span<const CutoutRequest> requests,
                                  const RunContext& context);

} // namespace cw::burst
