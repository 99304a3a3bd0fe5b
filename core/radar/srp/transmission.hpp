#pragma once

#include "core/radar/srp/protocol.hpp"
#include "core/run/kind.hpp"

namespace cw::radar {

/// Every frame of a simulation or a recording as packets for one port, each due at the time of its
/// first sample. They are made on a processor of their own, since a run's back end serves one
/// thread.
stream::PacketSources transmit(std::shared_ptr<const Source> source,
                               std::shared_ptr<const Srp> protocol, const RunContext& context);

} // namespace cw::radar
