#pragma once

#include "core/stream/packet.hpp"
#include "core/stream/transport/endpoint.hpp"

namespace cw::stream {

struct Listener {
    std::shared_ptr<PacketSource> packets;
    /// With the port that the system chose, if 0 was asked for.
    Endpoint bound;
};

/// A multicast group is joined on `interface`. A datagram longer than `packetBytes` may be cut, but
/// stays longer than that. Throws InputError, as for a port that is taken.
Listener listenOn(const Endpoint& endpoint, const std::string& interface, std::size_t packetBytes);

} // namespace cw::stream
