#pragma once

#include "core/stream/transport/endpoint.hpp"

#include <netinet/in.h>

namespace cw::stream {

/// A UDP socket over IPv4.
class Socket {
public:
    Socket();
    Socket(const Socket&) = delete;
    Socket& operator=(const Socket&) = delete;
    ~Socket();

    [[nodiscard]] int descriptor() const { return descriptor_; }

    /// Whether the system took it. If not, errno says why.
    template <class Value>
    bool set(int level, int option, const Value& value) {
        return setsockopt(descriptor_, level, option, &value, sizeof value) == 0;
    }

    template <class Value>
    bool get(int level, int option, Value& value) const {
        socklen_t size = sizeof value;
        return getsockopt(descriptor_, level, option, &value, &size) == 0;
    }

private:
    int descriptor_;
};

sockaddr_in socketAddressOf(const Endpoint& endpoint);

/// A multicast group on a network interface. Throws InputError if there is none of that name.
ip_mreqn membershipOf(const Endpoint& group, const std::string& interface);

} // namespace cw::stream
