#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace cw::stream {

/// The clock of the kernel's time stamps and of pcap files.
using Clock = std::chrono::system_clock;

/// The most that UDP carries over IPv4.
inline constexpr std::size_t largestPacket = 65507;

/// The payload of one UDP datagram.
struct Packet {
    std::span<const std::byte> bytes;
    /// When it arrived or, in a simulation, when it is due.
    Clock::time_point time;
};

/// Packets from a socket, a card, a file or a simulation. One thread uses it at a time.
class PacketSource {
public:
    virtual ~PacketSource() = default;

    /// The next batch, which is valid until the next call. A network waits 20 ms at most, and may
    /// then give none. From any other source, none means the end.
    virtual std::span<const Packet> receive() = 0;
    /// Packets that came but could not be handed over, as when the kernel's buffer was full.
    [[nodiscard]] virtual std::uint64_t overflows() const { return 0; }
    /// Such as that a file is cut off.
    [[nodiscard]] virtual std::vector<std::string> warnings() const { return {}; }
};

using PacketSources = std::vector<std::shared_ptr<PacketSource>>;

} // namespace cw::stream
