#pragma once

#include "core/stream/protocol.hpp"

#include <filesystem>

namespace cw::stream {

/// Whether the file begins as pcap or pcapng does.
bool isCapture(const std::filesystem::path& file);

/// Throws InputError unless it is a file that can be read, and holds something.
std::uint64_t sizeOfPacketFile(const std::filesystem::path& file);

class PacketFile : public PacketSource {
public:
    /// From 0 to 1. Any thread may call it.
    [[nodiscard]] virtual double shareRead() const = 0;
};

/// The UDP payloads of a capture with their times, or a file of packets back to back, which get
/// their times from their places in the protocol. A capture needs no protocol. Throws InputError.
std::shared_ptr<PacketFile> openPacketFile(const std::filesystem::path& file,
                                           std::shared_ptr<const Protocol> protocol);

/// A capture's datagrams to one port.
std::shared_ptr<PacketFile> openCapture(const std::filesystem::path& file, std::uint16_t port);
/// The ports that a capture's datagrams go to, ascending. It reads the whole file. Throws
/// InputError if there are none.
std::vector<std::uint16_t> portsOfCapture(const std::filesystem::path& file);

} // namespace cw::stream
