#pragma once

// From a link's frames to UDP datagrams, for captures and for DPDK, and back for the recorder.

#include "core/stream/transport/endpoint.hpp"
#include "core/stream/transport/reassembly.hpp"

namespace cw::stream {

enum class Link {
    ethernet, ///< with any VLAN tags
    cooked,   ///< Linux's, as from `tcpdump -i any`
    cooked2,
    loopback, ///< BSD's
    ip
};

struct Datagram {
    std::span<const std::byte> payload;
    Endpoint to;
    /// If so, the payload lasts until the next frame is read. Otherwise it lies in its frame.
    bool wasFragmented = false;
};

class FrameReader {
public:
    explicit FrameReader(Link link) : link_(link) {}

    /// Takes any bytes at all. Gives the datagram that the frame holds or completes, and nothing
    /// for other traffic. A frame that was cut gives what is left of its datagram.
    std::optional<Datagram> read(std::span<const std::byte> frame);

    /// Datagrams that came out short.
    [[nodiscard]] std::uint64_t cut() const { return cut_; }
    /// Those that were lost, or still wait, for want of a fragment.
    [[nodiscard]] std::uint64_t incomplete() const { return fragments_.incomplete() + mismatched_; }

private:
    std::optional<Datagram> readFragment(std::span<const std::byte> header,
                                         std::span<const std::byte> body);

    Link link_;
    Reassembly fragments_;
    std::uint64_t cut_ = 0;
    std::uint64_t mismatched_ = 0;
};

/// Of Ethernet, IPv4 and UDP together.
inline constexpr std::size_t frameHeaderBytes = 42;

/// The headers of a datagram on loopback.
void putFrameHeader(std::span<std::byte, frameHeaderBytes> header, std::size_t payloadBytes,
                    std::uint16_t port);

} // namespace cw::stream
