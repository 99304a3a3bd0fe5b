#include "core/burst/rsp/header.hpp"

#include "core/stream/packet.hpp"
#include "core/stream/wire.hpp"

namespace cw::burst::rsp {
namespace {

constexpr unsigned version = 3;
constexpr unsigned laneMask = mostLanes - 1;
constexpr unsigned errorBit = 1U << 6U;
constexpr unsigned fastClockBit = 1U << 7U;
constexpr std::uint32_t unsetClock = 0xffffffff;

/// At 200 MHz, seconds hold 195312 and 195313 samples by turns.
std::int64_t firstSampleOf(std::int64_t second, int clock) {
    return (second * clock + ticksPerSample / 2) / ticksPerSample;
}

} // namespace

const char* Header::fault() const {
    if (payloadError) {
        return "its error bit is set";
    }
    if (seconds == unsetClock) {
        return "its clock is not set";
    }
    if (std::int64_t{sequence} >= clock / ticksPerSample + 1 + blocks) {
        return "its sequence number lies beyond its second";
    }
    return nullptr;
}

std::int64_t Header::sample() const {
    return firstSampleOf(seconds, clock) + sequence;
}

void Header::setSample(std::int64_t sample) {
    const std::int64_t second = (sample * ticksPerSample + ticksPerSample / 2 - 1) / clock;
    seconds = static_cast<std::uint32_t>(second);
    sequence = static_cast<std::uint32_t>(sample - firstSampleOf(second, clock));
}

std::optional<Header> readHeader(std::span<const std::byte> packet) {
    if (packet.size() < headerBytes) {
        return std::nullopt;
    }
    const auto byteAt = [&](std::size_t at) { return std::to_integer<unsigned>(packet[at]); };
    const unsigned bitMode = byteAt(2) & 3U;
    const Header header{.lane = static_cast<int>(byteAt(1) & laneMask),
                        .payloadError = (byteAt(1) & errorBit) != 0,
                        .clock = (byteAt(1) & fastClockBit) != 0 ? fastClock : slowClock,
                        .bits = static_cast<int>(16U >> bitMode),
                        .station = stream::numberAt<std::uint16_t>(packet, 4),
                        .beamlets = static_cast<int>(byteAt(2) >> 4U << 8U | byteAt(6)),
                        .blocks = static_cast<int>(byteAt(7)),
                        .seconds = stream::numberAt<std::uint32_t>(packet, 8),
                        .sequence = stream::numberAt<std::uint32_t>(packet, 12)};
    if (bitMode == 3 || header.packetBytes() == headerBytes ||
        header.packetBytes() > stream::largestPacket) {
        return std::nullopt;
    }
    return header;
}

void writeHeader(const Header& header, std::span<std::byte> packet) {
    const auto beamlets = static_cast<unsigned>(header.beamlets);
    const auto bitMode = static_cast<unsigned>(4 - std::countr_zero<unsigned>(header.bits));
    packet[0] = static_cast<std::byte>(version);
    packet[1] = static_cast<std::byte>(static_cast<unsigned>(header.lane) |
                                       (header.payloadError ? errorBit : 0) |
                                       (header.clock == fastClock ? fastClockBit : 0));
    packet[2] = static_cast<std::byte>(bitMode | beamlets >> 8U << 4U);
    packet[3] = {};
    stream::putNumber(packet, 4, header.station);
    packet[6] = static_cast<std::byte>(beamlets);
    packet[7] = static_cast<std::byte>(header.blocks);
    stream::putNumber(packet, 8, header.seconds);
    stream::putNumber(packet, 12, header.sequence);
}

} // namespace cw::burst::rsp
