#pragma once

// Packets and frames for the tests of transports.

#include "core/stream/protocol.hpp"

namespace cw::test {

using Strings = std::vector<std::string>;

std::span<const std::byte> bytesOf(const std::string& text);
std::string textOf(std::span<const std::byte> bytes);
std::string bigEndian(std::uint64_t value, int bytes);
std::string littleEndian(std::uint64_t value, int bytes);

/// "PK", the lane, a zero, the length in 4 bytes and the index in 8, and then bytes that differ
/// from packet to packet.
std::string numberedPacket(std::int64_t index, std::size_t length = 100, int lane = 0);
Strings numberedPackets(int count, std::size_t length = 100, int lane = 0);
/// That of those packets. It has two lanes, each with a packet a millisecond.
std::shared_ptr<const stream::Protocol> numberedProtocol();

/// Gives the packets seven at a time, `gap` apart from `start` on.
std::shared_ptr<stream::PacketSource> sourceOf(Strings packets, stream::Clock::duration gap = {},
                                               stream::Clock::time_point start = {});
/// Up to the end of a file or a simulation.
Strings allOf(stream::PacketSource& source);
/// From a network: `count` packets or more, or what came in twenty seconds.
Strings awaitPackets(stream::PacketSource& source, std::size_t count);

/// With its header, and without a checksum.
std::string udpDatagram(const std::string& payload, int port);
/// `fragment` holds the flags and the offset.
std::string ipPacket(const std::string& body, int fragment = 0, int number = 0,
                     std::uint32_t to = 0x0a000002);
/// IP packets with `step` bytes of the datagram each.
Strings fragmentsOf(const std::string& datagram, std::size_t step, int number);
std::string ethernetFrame(const std::string& ip);
/// Frame n has the time of 1000 s and n microseconds.
std::string pcapOf(const Strings& frames, int linkType = 1, std::size_t snapLength = 262144);

} // namespace cw::test
