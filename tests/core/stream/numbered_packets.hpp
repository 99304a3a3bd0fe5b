#pragma once

// A small protocol whose packets tell by their contents where they belong.

#include "core/stream/protocol.hpp"
#include "core/stream/wire.hpp"

#include <deque>

namespace cw::test {

/// A packet is the byte 'N', its lane, its index in 8 bytes, and 50 bytes that follow from those.
class NumberedProtocol final : public stream::Protocol {
public:
    static constexpr std::size_t packetBytes = 60;
    static constexpr std::chrono::microseconds blockTime{1000};

    explicit NumberedProtocol(const std::vector<int>& packetsPerBlock, bool independent = false) {
        for (const int packets : packetsPerBlock) {
            layout_.lanes.push_back({packetBytes, packets});
        }
        layout_.headerBytes = 10;
        layout_.blockSeconds = std::chrono::duration<double>(blockTime).count();
        layout_.lanesAreIndependent = independent;
    }

    [[nodiscard]] std::string name() const override { return "NUMBERED"; }
    [[nodiscard]] const stream::Layout& layout() const override { return layout_; }

    [[nodiscard]] stream::Place locate(std::span<const std::byte> packet) const override {
        if (packet.size() < packetBytes) {
            return {.verdict = stream::Verdict::tooShort, .reason = "it ends early"};
        }
        if (packet[0] != std::byte{'N'}) {
            return {.verdict = stream::Verdict::foreign, .reason = "it lacks the letter"};
        }
        return {stream::Verdict::data, std::to_integer<int>(packet[1]),
                static_cast<std::int64_t>(stream::numberAt<std::uint64_t>(packet, 2))};
    }

    [[nodiscard]] std::size_t lengthOf(std::span<const std::byte> header) const override {
        return header[0] == std::byte{'N'} ? packetBytes : 0;
    }

    static std::vector<std::byte> bytesOf(int lane, std::int64_t index) {
        std::vector<std::byte> bytes(packetBytes);
        for (std::size_t i = 0; i < bytes.size(); ++i) {
            bytes[i] = static_cast<std::byte>(1 + (index + 31 * i + lane) % 251);
        }
        bytes[0] = std::byte{'N'};
        bytes[1] = static_cast<std::byte>(lane);
        stream::putNumber(bytes, 2, static_cast<std::uint64_t>(index));
        return bytes;
    }

    [[nodiscard]] stream::Clock::time_point timeOf(int lane, std::int64_t index) const {
        return stream::Clock::time_point(std::chrono::hours(1) +
                                         index * blockTime / layout_.lanes[lane].packetsPerBlock);
    }

private:
    stream::Layout layout_;
};

/// Gives its packets seven at a time.
class ListedPackets final : public stream::PacketSource {
public:
    void add(std::vector<std::byte> bytes, stream::Clock::time_point time) {
        packets_.push_back({bytes_.emplace_back(std::move(bytes)), time});
    }

    std::span<const stream::Packet> receive() override {
        const std::size_t count = std::min<std::size_t>(7, packets_.size() - given_);
        given_ += count;
        return std::span(packets_).subspan(given_ - count, count);
    }

private:
    std::deque<std::vector<std::byte>> bytes_;
    std::vector<stream::Packet> packets_;
    std::size_t given_ = 0;
};

} // namespace cw::test
