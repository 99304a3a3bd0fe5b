#pragma once

// ESO's MUDPI and RTMS headers. docs/wavefront.md has their layout.

#include "core/stream/protocol.hpp"
#include "core/wavefront/sensor.hpp"

#include <bit>

namespace cw::wavefront {

struct RtmsHeader {
    enum class Type : std::uint8_t { leader = 1, payload = 2, trailer = 4 };
    static constexpr std::size_t bytes = 40;

    std::uint16_t component = 0;
    std::uint32_t frame = 0;
    /// Unix seconds.
    double time = 0;
    /// From 1 for the leader, to `packets` for the trailer.
    std::uint16_t packet = 0;
    std::uint16_t packets = 0;
    /// Of the whole packet.
    std::size_t length = bytes;
    Type type = Type::payload;
    bool isSimulated = false;
    /// Of the pixels.
    std::endian order = std::endian::little;
    std::uint8_t extraBytes = 0;
    std::uint8_t severity = 0;

    /// Both take at least `bytes`.
    static RtmsHeader read(std::span<const std::byte> from);
    void write(std::span<std::byte> to) const;
};

/// Of a packet with pixels.
std::size_t packetBytesOf(const Sensor& sensor);

/// Each sensor is a lane of its own, and each frame a block.
std::shared_ptr<const stream::Protocol> rtmsProtocol(std::vector<Sensor> sensors, double frameRate);

} // namespace cw::wavefront
