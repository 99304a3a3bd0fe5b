#pragma once

#include "core/burst/clean/settings.hpp"
#include "core/burst/detection/cutout.hpp"
#include "core/burst/engine/search.hpp"
#include "core/burst/source.hpp"
#include "core/run/kind.hpp"

namespace cw::burst {

/// Gets a finished cut-out, and the index of its request.
using CutoutSink = std::function<void(std::size_t index, Cutout cutout)>;

/// For each request, the tiles of the stream that cleans its data. Neighbours share one. They
/// follow from the requests alone, so neither memory nor the number of processes changes a result.
std::vector<TileRange> streamsFor(const SourceInfo& source, const CleanSettings& cleaning,
                                  std::span<const CutoutRequest> requests);

/// Reads and cleans just the stretches that the requests touch, and hands over each cut-out once it
/// is whole, in any order. That takes one pass, or more if the cut-outs that are open at once do
/// not fit the context's memory. It obeys the context's `stop`, and calls `onProgress` from 0 to 1.
/// Requests that are only some of a list come with their `streams`.
void gatherCutouts(const Source& source, const CleanSettings& cleaning,
                   std::span<const CutoutRequest> requests, const RunContext& context,
                   const CutoutSink& sink, std::span<const TileRange> streams = {});

/// For a few requests: all their cut-outs, in order.
std::vector<Cutout> gatherCutouts(const Source& source, const CleanSettings& cleaning,
                                  std::span<const CutoutRequest> requests,
                                  const RunContext& context);

} // namespace cw::burst
