#pragma once

#include "core/burst/detection/cutout.hpp"
#include "core/burst/view/scope.hpp"
#include "core/run/sheet.hpp"

namespace cw::burst {

/// What a burst's close-up and its page are made from.
CutoutRequest portraitRequest(const SourceInfo& info, const CleanSettings& cleaning,
                              const Candidate& burst);

// These read their samples afresh and at full resolution, and leave nothing in the scope.

/// A burst's dedispersed spectrogram, binned so that it shows.
std::shared_ptr<const Raster> closeUp(const Scope& scope, const Candidate& burst,
                                      const Sightings& sightings, const RunContext& context);

/// A page about each candidate at `indices`, from one pass over the data: its profile, dedispersed
/// spectrogram, spectrum, DM-time plane and numbers. Candidates are numbered from `earlier` + 1.
std::vector<Sheet> portray(const Scope& scope, std::span<const Candidate> candidates,
                           std::span<const std::size_t> indices, const RunContext& context,
                           std::size_t earlier = 0);

} // namespace cw::burst
