#pragma once

#include "core/run/kind.hpp"
#include "core/stream/packet.hpp"

namespace cw::burst {

/// Searches a scenario's packets as they come, and writes the context's datasets.
RunResult searchStream(const Scenario& scenario, const RunContext& context);

/// For Kind::packets.
stream::PacketSources packetsToSend(const Scenario& given, const RunContext& context);

} // namespace cw::burst
