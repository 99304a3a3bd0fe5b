#include "core/stream/transport/outlet.hpp"

#include "core/base/error.hpp"

#include <fmt/format.h>

#include <system_error>

namespace cw::stream {

// The socket is not connected, or a port without a listener would fail every second send.
Outlet::Outlet(const Endpoint& to, const std::string& interface)
    : to_(to), address_(socketAddressOf(to)) {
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

std::size_t Outlet::send(std::span<const std::span<const std::byte>> packets) {
    places_.resize(packets.size());
    messages_.resize(packets.size());
    for (std::size_t i = 0; i < packets.size(); ++i) {
        places_[i] = {const_cast<std::byte*>(packets[i].data()), packets[i].size()};
        msghdr& message = messages_[i].msg_hdr;
        message.msg_name = &address_;
        message.msg_namelen = sizeof address_;
        message.msg_iov = &places_[i];
        message.msg_iovlen = 1;
    }
    const int count =
        sendmmsg(socket_.descriptor(), messages_.data(), static_cast<unsigned>(packets.size()), 0);
    if (count < 0 && errno != EAGAIN && errno != ENOBUFS && errno != EINTR) {
        refuse(errno);
    }
    return static_cast<std::size_t>(std::max(count, 0));
}

void Outlet::refuse(int error) const {
    throw InputError(fmt::format("{}: cannot send there ({}); check the address, and that its "
                                 "interface is up",
                                 to_.text(), std::generic_category().message(error)));
}

} // namespace cw::stream
