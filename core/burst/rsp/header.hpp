#pragma once

// The 16 bytes that begin each packet of RSP_CEP, the protocol of LOFAR's and NenuFAR's beamlets.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace cw::burst::rsp {

inline constexpr std::size_t headerBytes = 16;
inline constexpr int mostLanes = 32;
inline constexpr int fastClock = 200'000'000;
inline constexpr int slowClock = 160'000'000;
/// The clock's ticks from one sample of a sub-band to the next.
inline constexpr int ticksPerSample = 1024;

struct Header {
    int lane = 0;
    bool payloadError = false;
    /// Hertz.
    int clock = fastClock;
    /// Of each of a sample's four numbers.
    int bits = 8;
    std::uint16_t station = 0;
    int beamlets = 0;
    /// The samples of each beamlet.
    int blocks = 0;
    std::uint32_t seconds = 0;
    /// Samples since the first of that second.
    std::uint32_t sequence = 0;

    /// Of the whole packet.
    [[nodiscard]] std::size_t packetBytes() const {
        return headerBytes + static_cast<std::size_t>(beamlets * blocks * bits / 2);
    }
    /// Why the packet is of no use by its own account, or null.
    [[nodiscard]] const char* fault() const;

    /// The packet's first, counted from 1970.
    [[nodiscard]] std::int64_t sample() const;
    void setSample(std::int64_t sample);
};

/// Nothing if the bytes are too few, or describe no packet that UDP could carry.
std::optional<Header> readHeader(std::span<const std::byte> packet);
void writeHeader(const Header& header, std::span<std::byte> packet);

} // namespace cw::burst::rsp
