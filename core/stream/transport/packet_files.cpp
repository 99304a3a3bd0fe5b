#include "core/stream/transport/packet_files.hpp"

#include "core/base/error.hpp"
#include "core/io/signature.hpp"
#include "core/stream/transport/capture.hpp"
#include "core/stream/transport/raw_packets.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <set>

namespace cw::stream {

namespace fs = std::filesystem;

bool isCapture(const fs::path& file) {
    // pcap in microseconds and in nanoseconds, each in both byte orders, and pcapng.
    static const std::set<std::string> signatures{"\xd4\xc3\xb2\xa1", "\xa1\xb2\xc3\xd4",
                                                  "\x4d\x3c\xb2\xa1", "\xa1\xb2\x3c\x4d",
                                                  "\x0a\x0d\x0d\x0a"};
    return signatures.contains(firstBytes(file, 4));
}

std::uint64_t sizeOfPacketFile(const fs::path& file) {
    if (access(file.c_str(), R_OK) != 0) {
        const std::string reason = std::generic_category().message(errno);
        throw InputError(fmt::format("{}: cannot be read ({}); check its name and permissions",
                                     file.string(), reason));
    }
    if (!fs::is_regular_file(file)) {
        throw InputError(fmt::format("{}: is a folder, a pipe or a device; name a file of packets",
                                     file.string()));
    }
    const std::uint64_t bytes = fs::file_size(file);
    if (bytes == 0) {
        throw InputError(fmt::format("{}: is empty; name a file of packets", file.string()));
    }
    return bytes;
}

std::shared_ptr<PacketFile> openPacketFile(const fs::path& file,
                                           std::shared_ptr<const Protocol> protocol) {
    if (!protocol || isCapture(file)) {
        return std::make_shared<Capture>(file, std::nullopt);
    }
    return openRawPackets(file, std::move(protocol));
}

std::shared_ptr<PacketFile> openCapture(const fs::path& file, std::uint16_t port) {
    return std::make_shared<Capture>(file, port);
}

std::vector<std::uint16_t> portsOfCapture(const fs::path& file) {
    Capture capture(file, std::nullopt);
    std::set<std::uint16_t> ports;
    while (const std::optional<Datagram> datagram = capture.next()) {
        ports.insert(datagram->to.port);
    }
    if (ports.empty()) {
        throw InputError(capture.warnings().front());
    }
    return {ports.begin(), ports.end()};
}

} // namespace cw::stream
