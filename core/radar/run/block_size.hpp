#pragma once

#include "core/radar/files/outputs.hpp"

namespace cw::radar {

/// How long the processing should take, without making or reading the samples.
Cost costOf(const Design& design, std::size_t frames);

/// Many large channels that are averaged pass through in this many equal parts.
int partsOfBeam(const Source& source, const Design& design);

/// The largest block: whole frames, or some channels of one. It fits the context's memory and
/// takes some tens of milliseconds. Throws InputError if the memory cannot hold one map's streams.
Block largestBlock(const Source& source, const Design& design, const RunContext& context,
                   Extras extras);

/// The blocks of `frames` frames from `firstFrame`, a burst at a time.
std::vector<Block> blocksOf(const Sensor& sensor, const Block& largest, std::size_t firstFrame,
                            std::size_t frames);

} // namespace cw::radar
