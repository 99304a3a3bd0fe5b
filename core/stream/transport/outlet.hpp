#pragma once

#include "core/stream/transport/socket.hpp"

#include <array>
#include <span>

namespace cw::stream {

/// Sends datagrams to one endpoint, whether or not anyone listens there.
class Outlet {
public:
    /// Multicast leaves by `interface`. Throws InputError.
    Outlet(const Endpoint& to, const std::string& interface);

    /// Gives how many of the first have left, which is fewer while the link is full. Throws
    /// InputError if there is no way to the endpoint. If `bundles`, packets of one length pass
    /// through the kernel together, where the link allows it, and still arrive one by one.
    std::size_t send(std::span<const std::span<const std::byte>> packets, bool bundles);

private:
    struct alignas(cmsghdr) Control {
        std::array<std::byte, CMSG_SPACE(sizeof(std::uint16_t))> bytes;
    };

    void addMessage(std::span<iovec> packets);
    [[noreturn]] void refuse(int error) const;

    Socket socket_;
    Endpoint to_;
    sockaddr_in address_;
    bool canBundle_;
    std::vector<iovec> places_;
    std::vector<Control> controls_;
    std::vector<mmsghdr> messages_;
};

} // namespace cw::stream
