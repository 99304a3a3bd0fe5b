#include "core/stream/transport/frames.hpp"

#include "core/stream/wire.hpp"

#include <algorithm>

namespace cw::stream {
namespace {

using Bytes = std::span<const std::byte>;

constexpr std::uint16_t ipv4Type = 0x0800;
constexpr std::uint8_t udpProtocol = 17;
constexpr std::size_t ethernetBytes = 14;
constexpr std::size_t ipBytes = 20;
constexpr std::size_t udpBytes = 8;
constexpr unsigned moreFragments = 0x2000;
constexpr unsigned fragmentOffset = 0x1fff;

std::uint16_t wordAt(Bytes bytes, std::size_t first) {
    return numberAt<std::uint16_t, std::endian::big>(bytes, first);
}

std::uint32_t addressAt(Bytes bytes, std::size_t first) {
    return numberAt<std::uint32_t, std::endian::big>(bytes, first);
}

/// The ones' complement sum of RFC 1071, which is all ones over bytes that hold their checksum.
std::uint16_t internetSum(Bytes bytes, std::uint64_t sum = 0) {
    std::size_t i = 0;
    for (; i + 1 < bytes.size(); i += 2) {
        sum += wordAt(bytes, i);
    }
    if (i < bytes.size()) {
        sum += std::to_integer<unsigned>(bytes[i]) << 8U;
    }
    while (sum > 0xffff) {
        sum = (sum & 0xffffU) + (sum >> 16U);
    }
    return static_cast<std::uint16_t>(sum);
}

/// What follows a link's header and its VLAN tags, or nothing unless that is IPv4.
Bytes afterHeader(Bytes frame, std::size_t typeAt, std::size_t headerBytes) {
    while (frame.size() >= headerBytes) {
        const std::uint16_t type = wordAt(frame, typeAt);
        if (type == ipv4Type) {
            return frame.subspan(headerBytes);
        }
        if (type != 0x8100 && type != 0x88a8 && type != 0x9100) {
            break;
        }
        typeAt = headerBytes + 2;
        headerBytes += 4;
    }
    return {};
}

Bytes networkLayer(Link link, Bytes frame) {
    switch (link) {
    case Link::ethernet:
        return afterHeader(frame, 12, ethernetBytes);
    case Link::cooked:
        return afterHeader(frame, 14, 16);
    case Link::cooked2:
        return afterHeader(frame, 0, 20);
    case Link::loopback:
        return frame.subspan(std::min<std::size_t>(4, frame.size()));
    case Link::ip:
        break;
    }
    return frame;
}

/// `udp` is what is at hand of the `sentBytes` that followed the IP header.
std::optional<Datagram> datagramOf(Bytes ipHeader, Bytes udp, std::size_t sentBytes) {
    if (udp.size() < udpBytes) {
        return {};
    }
    const std::size_t length = wordAt(udp, 4);
    if (length < udpBytes || length > sentBytes) {
        return {};
    }
    return Datagram{udp.first(std::min(length, udp.size())).subspan(udpBytes),
                    {addressAt(ipHeader, 16), wordAt(udp, 2)}};
}

} // namespace

std::optional<Datagram> FrameReader::read(Bytes frame) {
    const Bytes ip = networkLayer(link_, frame);
    if (ip.size() < ipBytes || (ip[0] >> 4U) != std::byte{4} || ip[9] != std::byte{udpProtocol}) {
        return {};
    }
    const std::size_t headerBytes = 4 * (std::to_integer<std::size_t>(ip[0]) & 15U);
    const std::size_t totalBytes = wordAt(ip, 2);
    const std::size_t heldBytes = std::min(totalBytes, ip.size());
    if (headerBytes < ipBytes || headerBytes > heldBytes) {
        return {};
    }
    const Bytes body = ip.first(heldBytes).subspan(headerBytes);
    const unsigned fragment = wordAt(ip, 6) & (moreFragments | fragmentOffset);
    if (heldBytes == totalBytes) {
        return fragment == 0 ? datagramOf(ip, body, body.size()) : readFragment(ip, body);
    }
    if ((fragment & fragmentOffset) != 0) {
        return {};
    }
    const auto start = datagramOf(ip, body, (fragment == 0 ? totalBytes : 0xffff) - headerBytes);
    cut_ += start ? 1 : 0;
    return start;
}

std::optional<Datagram> FrameReader::readFragment(Bytes header, Bytes body) {
    const unsigned fragment = wordAt(header, 6);
    const Bytes udp = fragments_.add(
        {addressAt(header, 12), addressAt(header, 16), wordAt(header, 4)},
        std::size_t{8} * (fragment & fragmentOffset), body, (fragment & moreFragments) == 0);
    std::optional<Datagram> datagram = datagramOf(header, udp, udp.size());
    if (!datagram) {
        return {};
    }
    // Only the checksum tells if the fragments of two datagrams had one number. That of a whole
    // frame is not looked at, since a capture on the sender is taken before the card fills it in.
    const std::size_t length = udpBytes + datagram->payload.size();
    const std::uint16_t pseudoHeader = internetSum(header.subspan(12, 8), udpProtocol + length);
    if (wordAt(udp, 6) != 0 && internetSum(udp.first(length), pseudoHeader) != 0xffff) {
        ++mismatched_;
        return {};
    }
    datagram->wasFragmented = true;
    return datagram;
}

void putFrameHeader(std::span<std::byte, frameHeaderBytes> header, std::size_t payloadBytes,
                    std::uint16_t port) {
    const auto putWord = [](std::span<std::byte> bytes, std::size_t first, std::size_t value) {
        putNumber<std::uint16_t, std::endian::big>(bytes, first, static_cast<std::uint16_t>(value));
    };
    std::ranges::fill(header, std::byte{});
    putWord(header, 12, ipv4Type);

    const auto ip = header.subspan(ethernetBytes, ipBytes);
    putWord(ip, 0, 0x4500);
    putWord(ip, 2, ipBytes + udpBytes + payloadBytes);
    ip[8] = std::byte{64};
    ip[9] = std::byte{udpProtocol};
    putNumber<std::uint32_t, std::endian::big>(ip, 12, Endpoint().address);
    putNumber<std::uint32_t, std::endian::big>(ip, 16, Endpoint().address);
    putWord(ip, 10, 0xffffU - internetSum(ip));

    const auto udp = header.last(udpBytes);
    putWord(udp, 0, port);
    putWord(udp, 2, port);
    putWord(udp, 4, udpBytes + payloadBytes);
}

} // namespace cw::stream
