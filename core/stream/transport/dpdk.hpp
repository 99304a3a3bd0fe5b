#pragma once

#include "core/stream/packet.hpp"
#include "core/stream/transport/endpoint.hpp"

namespace cw::stream {

/// The UDP datagrams that reach one device for the ports of `endpoints`, through the DPDK module.
/// Throws InputError.
std::shared_ptr<PacketSource> openDpdk(const std::string& device,
                                       const std::vector<Endpoint>& endpoints);

} // namespace cw::stream
