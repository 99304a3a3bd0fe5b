#pragma once

#include "core/stream/protocol.hpp"

#include <filesystem>

namespace cw::stream {

/// Whether the file begins as pcap or pcapng does.
bool isCapture(const std::filesystem::path& file);

class PacketFile : public PacketSource {
public:
    /// From 0 to 1. Any thread may call it.
    [[nodiscard]] virtual double shareRead() const = 0;
};

/// The UDP payloads of a capture with their times, or a file of packets back to back, which get
/// their times from their places in the protocol. A capture needs no protocol. Throws InputError.
std::shared_ptr<PacketFile> openPacketFile(const std::filesystem::path& file,
                                           std::shared_ptr<const Protocol> protocol);

} // namespace cw::stream
