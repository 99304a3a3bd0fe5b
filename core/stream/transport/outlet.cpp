#include "core/stream/transport/outlet.hpp"

#include "core/base/error.hpp"
#include "core/stream/packet.hpp"

#include <fmt/format.h>
#include <netinet/udp.h>

#include <algorithm>
#include <cstring>
#include <system_error>

namespace cw::stream {
namespace {

/// The kernel's limit.
constexpr std::size_t mostInBundle = 64;

} // namespace

// The socket is not connected, or a port without a listener would fail every second send.
Outlet::Outlet(const Endpoint& to, const std::string& interface)
    : to_(to), address_(socketAddressOf(to)), canBundle_(socket_.set(SOL_UDP, UDP_SEGMENT, 0)) {
    if (to.port == 0) {
        throw InputError(
            fmt::format("{}: nothing can be sent to port 0; name the listener's port", to.text()));
    }
    socket_.set(SOL_SOCKET, SO_SNDBUF, 4 << 20);
    socket_.set(SOL_SOCKET, SO_SNDTIMEO, timeval{0, 20'000});
    if (to.isMulticast() &&
        !socket_.set(IPPROTO_IP, IP_MULTICAST_IF, membershipOf(to, interface))) {
        refuse(errno);
    }
}

void Outlet::addMessage(std::span<iovec> packets) {
    Control& room = controls_[messages_.size()];
    msghdr& message = messages_.emplace_back().msg_hdr;
    message.msg_name = &address_;
    message.msg_namelen = sizeof address_;
    message.msg_iov = packets.data();
    message.msg_iovlen = packets.size();
    if (packets.size() > 1) {
        const auto length = static_cast<std::uint16_t>(packets.front().iov_len);
        message.msg_control = &room;
        message.msg_controllen = sizeof room;
        cmsghdr* control = CMSG_FIRSTHDR(&message);
        control->cmsg_level = SOL_UDP;
        control->cmsg_type = UDP_SEGMENT;
        control->cmsg_len = CMSG_LEN(sizeof length);
        std::memcpy(CMSG_DATA(control), &length, sizeof length);
    }
}

std::size_t Outlet::send(std::span<const std::span<const std::byte>> packets, bool bundles) {
    places_.clear();
    for (const std::span<const std::byte> packet : packets) {
        places_.push_back({const_cast<std::byte*>(packet.data()), packet.size()});
    }
    controls_.resize(packets.size());
    messages_.clear();
    for (std::span<iovec> rest = places_; !rest.empty();) {
        const std::size_t length = rest.front().iov_len;
        const std::size_t most = bundles && canBundle_ && length > 0
                                     ? std::min({rest.size(), largestPacket / length, mostInBundle})
                                     : 1;
        std::size_t count = 1;
        while (count < most && rest[count].iov_len == length) {
            ++count;
        }
        addMessage(rest.first(count));
        rest = rest.subspan(count);
    }
    const int sent = sendmmsg(socket_.descriptor(), messages_.data(),
                              static_cast<unsigned>(messages_.size()), 0);
    if (sent < 0 && errno != EAGAIN && errno != ENOBUFS && errno != EINTR) {
        if (messages_.front().msg_hdr.msg_iovlen == 1) {
            refuse(errno);
        }
        // Such as a link on which the packets have to be fragmented.
        canBundle_ = false;
    }
    std::size_t count = 0;
    for (const mmsghdr& message : std::span(messages_).first(std::max(sent, 0))) {
        count += message.msg_hdr.msg_iovlen;
    }
    return count;
}

void Outlet::refuse(int error) const {
    throw InputError(fmt::format("{}: cannot send there ({}); check the address, and that its "
                                 "interface is up",
                                 to_.text(), std::generic_category().message(error)));
}

} // namespace cw::stream
