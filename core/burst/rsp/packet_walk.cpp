#include "core/burst/rsp/packet_walk.hpp"

#include "core/io/sample_file.hpp"
#include "core/stream/transport/packet_files.hpp"

#include <fmt/format.h>

#include <array>

namespace cw::burst::rsp {
namespace {

/// Finds a capture's payloads in its file, whatever the records around them are.
class PayloadFinder {
public:
    explicit PayloadFinder(const SampleFile& file) : file_(&file) {}

    /// It lies after the one before, and begins before the byte `end`.
    std::optional<std::uint64_t> find(std::span<const std::byte> payload, std::uint64_t end) {
        constexpr std::size_t lead = 256;
        const std::string_view wanted(reinterpret_cast<const char*>(payload.data()),
                                      payload.size());
        for (std::size_t reach = lead; next_ < end; next_ += reach, reach = 256 * lead) {
            window_.resize(std::min<std::uint64_t>(reach + wanted.size(), file_->bytes() - next_));
            file_->readBytes(next_, window_);
            if (const std::size_t at = window_.find(wanted); at != std::string::npos) {
                next_ += at + wanted.size();
                return next_ - wanted.size();
            }
        }
        return std::nullopt;
    }

private:
    const SampleFile* file_;
    std::uint64_t next_ = 0;
    std::string window_;
};

std::vector<std::string> walkCapture(const SampleFile& file, const PacketVisitor& visit) {
    const std::shared_ptr<stream::PacketFile> capture =
        stream::openPacketFile(file.path(), nullptr);
    PayloadFinder finder(file);
    // A capture that begins with so many others is of another protocol, and is not read through.
    constexpr int mostOthers = 16384;
    std::int64_t others = 0;
    bool found = false;
    for (auto batch = capture->receive(); !batch.empty() && (found || others < mostOthers);
         batch = capture->receive()) {
        const auto read =
            static_cast<std::uint64_t>(capture->shareRead() * static_cast<double>(file.bytes()));
        for (const stream::Packet& packet : batch) {
            const std::optional<Header> header = readHeader(packet.bytes);
            if (!header || header->packetBytes() != packet.bytes.size()) {
                ++others;
                continue;
            }
            found = true;
            if (!visit(*header, finder.find(packet.bytes, std::min(read, file.bytes())))) {
                return capture->warnings();
            }
        }
    }
    return capture->warnings();
}

std::vector<std::string> walkRaw(const SampleFile& file, const PacketVisitor& visit) {
    std::array<char, headerBytes> bytes{};
    std::uint64_t at = 0;
    while (at + headerBytes <= file.bytes()) {
        file.readBytes(at, bytes);
        const std::optional<Header> header = readHeader(std::as_bytes(std::span(bytes)));
        if (!header) {
            return {fmt::format("{}: no packet begins at byte {}, so the rest is left out.",
                                file.path().string(), at)};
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
        return {
            fmt::format("{}: its last packet is cut off, and is left out.", file.path().string())};
    }
    return {};
}

} // namespace

std::vector<std::string> walkPackets(const std::filesystem::path& file,
                                     const PacketVisitor& visit) {
    return (stream::isCapture(file) ? walkCapture : walkRaw)(SampleFile(file), visit);
}

} // namespace cw::burst::rsp
