#pragma once

#include "core/burst/model/sky.hpp"
#include "core/burst/rsp/block_spectrometer.hpp"

namespace cw::burst::rsp {

/// A source for each lane, from the start of a block on. Every chosen beam sees the sky, each with
/// noise of its own. With `blocks` 0 they never end.
stream::PacketSources simulatePackets(const Sky& sky, const ChosenBeamlets& chosen,
                                      const Resolution& resolution, std::int64_t blocks);

} // namespace cw::burst::rsp
