#pragma once

#include "core/stream/transport/packet_files.hpp"

namespace cw::stream {

/// A file of a protocol's packets back to back. Throws InputError if none is near its start.
std::shared_ptr<PacketFile> openRawPackets(const std::filesystem::path& file,
                                           std::shared_ptr<const Protocol> protocol);

} // namespace cw::stream
