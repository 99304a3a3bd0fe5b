#include "core/burst/rsp/packet_walk.hpp"

#include "core/io/sample_file.hpp"

#include <fmt/format.h>

#include <array>

namespace cw::burst::rsp {

std::vector<std::string> walkPackets(const std::filesystem::path& path,
                                     const PacketVisitor& visit) {
    const SampleFile file(path);
    std::array<char, headerBytes> bytes{};
    std::uint64_t at = 0;
    while (at + headerBytes <= file.bytes()) {
        file.readBytes(at, bytes);
        const std::optional<Header> header = readHeader(std::as_bytes(std::span(bytes)));
        if (!header) {
            return {fmt::format("{}: no packet begins at byte {}, so the rest is left out.",
                                path.string(), at)};
        }
        if (at + header->packetBytes() > file.bytes()) {
            break;
        }
        if (!visit(*header, at)) {
            return {};
        }
        at += header->packetBytes();
    }
    if (at < file.bytes()) {
        return {fmt::format("{}: its last packet is cut off, and is left out.", path.string())};
    }
    return {};
}

} // namespace cw::burst::rsp
