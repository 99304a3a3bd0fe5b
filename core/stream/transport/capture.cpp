#include "core/stream/transport/capture.hpp"

#include "core/base/error.hpp"

#include <fmt/format.h>
#include <pcap/pcap.h>

#include <algorithm>
#include <array>

namespace cw::stream {
namespace {

constexpr std::size_t batchBytes = 256 << 10;
constexpr std::size_t batchPackets = 256;

pcap* openHandle(const std::filesystem::path& file, std::span<char> buffer) {
    std::FILE* stream = std::fopen(file.c_str(), "rbe");
    if (stream == nullptr) {
        throw std::system_error(errno, std::generic_category(), file.string());
    }
    // With the usual 4 KiB, each jumbo frame would take two system calls.
    std::setvbuf(stream, buffer.data(), _IOFBF, buffer.size());
    std::array<char, PCAP_ERRBUF_SIZE> error{};
    pcap* handle =
        pcap_fopen_offline_with_tstamp_precision(stream, PCAP_TSTAMP_PRECISION_NANO, error.data());
    if (handle == nullptr) {
        std::fclose(stream);
        throw InputError(fmt::format("{}: cannot be read as a capture ({}); save it again as pcap",
                                     file.string(), error.data()));
    }
    return handle;
}

Link linkOf(pcap* handle, const std::string& name) {
    switch (const int type = pcap_datalink(handle)) {
    case DLT_EN10MB:
        return Link::ethernet;
    case DLT_LINUX_SLL:
        return Link::cooked;
    case DLT_LINUX_SLL2:
        return Link::cooked2;
    case DLT_NULL:
    case DLT_LOOP:
        return Link::loopback;
    case DLT_RAW:
    case DLT_IPV4:
        return Link::ip;
    default:
        throw InputError(fmt::format("{}: its frames are of the type {}, which is not read; "
                                     "capture on Ethernet, on loopback, or with `tcpdump -i any`",
                                     name, pcap_datalink_val_to_description_or_dlt(type)));
    }
}

/// A damaged time must not overflow the clock.
Clock::time_point timeOf(const pcap_pkthdr& header) {
    return Clock::time_point(
        std::chrono::seconds(static_cast<std::uint32_t>(header.ts.tv_sec)) +
        std::chrono::nanoseconds(static_cast<std::uint32_t>(header.ts.tv_usec)));
}

} // namespace

Capture::Capture(const std::filesystem::path& file, std::optional<std::uint16_t> port)
    : name_(file.string()), fileBytes_(sizeOfPacketFile(file)), port_(port),
      buffer_(std::min<std::uint64_t>(batchBytes, fileBytes_)),
      handle_(openHandle(file, buffer_), pcap_close), reader_(linkOf(handle_.get(), name_)),
      bytes_(buffer_.size() + largestPacket) {}

std::optional<Datagram> Capture::next() {
    while (!hasEnded_) {
        pcap_pkthdr* header = nullptr;
        const u_char* frame = nullptr;
        const int status = pcap_next_ex(handle_.get(), &header, &frame);
        if (status != 1) {
            hasEnded_ = true;
            fault_ = status == PCAP_ERROR ? pcap_geterr(handle_.get()) : "";
            break;
        }
        ++frames_;
        if (const auto datagram = reader_.read(std::as_bytes(std::span(frame, header->caplen)))) {
            ++datagrams_;
            time_ = timeOf(*header);
            if (!port_ || datagram->to.port == *port_) {
                return datagram;
            }
        }
    }
    return {};
}

std::span<const Packet> Capture::receive() {
    packets_.clear();
    for (std::size_t used = 0; used < buffer_.size() && packets_.size() < batchPackets;) {
        const std::optional<Datagram> datagram = next();
        if (!datagram) {
            break;
        }
        const auto copy = std::span(bytes_).subspan(used, datagram->payload.size());
        std::ranges::copy(datagram->payload, copy.begin());
        packets_.push_back({copy, time_});
        used += copy.size();
    }
    const auto place = static_cast<double>(ftello(pcap_file(handle_.get())));
    shareRead_ = hasEnded_ ? 1 : std::min(place / static_cast<double>(fileBytes_), 1.0);
    return packets_;
}

std::vector<std::string> Capture::warnings() const {
    std::vector<std::string> all;
    if (!fault_.empty()) {
        all.push_back(fmt::format("{}: is cut off or damaged after frame {} ({}), and was read up "
                                  "to there.",
                                  name_, frames_, fault_));
    }
    if (reader_.cut() > 0) {
        all.push_back(fmt::format("{}: the capture's snap length cut {} of its packets short. "
                                  "Capture them whole, as `tcpdump -s 0` does.",
                                  name_, reader_.cut()));
    } else if (hasEnded_ && reader_.incomplete() > 0) {
        all.push_back(fmt::format("{}: fragments are missing from {} of its packets, which were "
                                  "left out. A capture's filter on ports keeps only the first "
                                  "fragment, so filter on hosts.",
                                  name_, reader_.incomplete()));
    } else if (hasEnded_ && datagrams_ == 0) {
        all.push_back(fmt::format("{}: none of its {} frames is UDP over IPv4.", name_, frames_));
    }
    return all;
}

} // namespace cw::stream
