#pragma once

// The first pass of a search, which goes through all the data.

#include "core/burst/clean/clean_stream.hpp"
#include "core/burst/detection/clusters.hpp"
#include "core/burst/run/setup.hpp"
#include "core/burst/view/overview.hpp"

namespace cw::burst {

/// What the pass has seen so far.
struct Scan {
    /// The back end outlives it.
    Scan(const Setup& setup, Backend& backend);

    void add(std::span<const Hit> hits);

    Clusterer clusterer;
    Overview overview;
    CleanRecord cleaning;
};

/// A context's team shares the pass by time, and then stays to measure what it found.
void scanAll(const Setup& setup, Scan& scan, const RunContext& context);

} // namespace cw::burst
