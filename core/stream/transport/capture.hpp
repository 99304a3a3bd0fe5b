#pragma once

#include "core/stream/transport/frames.hpp"
#include "core/stream/transport/packet_files.hpp"

#include <atomic>

struct pcap;

namespace cw::stream {

/// A pcap or pcapng file: all its UDP datagrams, or those to one port.
class Capture final : public PacketFile {
public:
    Capture(const std::filesystem::path& file, std::optional<std::uint16_t> port);

    /// Valid until the next call.
    std::optional<Datagram> next();

    std::span<const Packet> receive() override;
    [[nodiscard]] std::vector<std::string> warnings() const override;
    [[nodiscard]] double shareRead() const override { return shareRead_; }

private:
    std::string name_;
    std::uint64_t fileBytes_;
    std::optional<std::uint16_t> port_;
    std::vector<char> buffer_;
    std::unique_ptr<pcap, void (*)(pcap*)> handle_;
    FrameReader reader_;
    Clock::time_point time_;
    std::uint64_t frames_ = 0;
    std::uint64_t datagrams_ = 0;
    bool hasEnded_ = false;
    /// Why it ended early.
    std::string fault_;
    std::vector<std::byte> bytes_;
    std::vector<Packet> packets_;
    std::atomic<double> shareRead_ = 0;
};

} // namespace cw::stream
