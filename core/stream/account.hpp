#pragma once

// A stream's counts, in figures and words.

#include "core/run/report.hpp"
#include "core/stream/acquisition.hpp"
#include "core/stream/latencies.hpp"

namespace cw::stream {

/// Of a stretch of the stream, or of all of it.
struct Flow {
    double bitsPerSecond = 0;
    double loss = 0;
    double fill = 0;
};

double lossBetween(const Counts& earlier, const Counts& later);

/// The flow's figures, the latency if there is any, and the counts.
void addFigures(Report& report, const Flow& flow, const Latencies& latencies, const Counts& counts);

/// `overflows` are the packets that the transport could not hand over.
void addWarnings(Report& report, const RingState& state, std::uint64_t overflows);

/// What was wrong with the packets, if none was of use; empty if none came.
std::string whyUseless(const Counts& counts, const std::string& protocol);

} // namespace cw::stream
