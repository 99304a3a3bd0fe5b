#pragma once

#include "core/burst/rsp/stream_format.hpp"
#include "core/stream/protocol.hpp"

namespace cw::burst::rsp {

/// The fewest samples that are whole packets in every lane.
std::int64_t commonSamples(const StreamFormat& format);

/// Its lanes are the format's, in their order, and `samplesPerBlock` is a multiple of
/// commonSamples. Packet n of a lane holds the sample (n + 1) x blocks - 1. Packets of the `idle`
/// lanes are expected, but not kept.
std::shared_ptr<const stream::Protocol> makeProtocol(StreamFormat format, int samplesPerBlock,
                                                     std::vector<int> idle = {});

} // namespace cw::burst::rsp
