#include "core/stream/transport/socket.hpp"

#include "core/base/error.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>
#include <net/if.h>
#include <unistd.h>

#include <system_error>

namespace cw::stream {
namespace {

std::vector<std::string> interfaceNames() {
    std::vector<std::string> names;
    if (auto* all = if_nameindex()) {
        for (const auto* one = all; one->if_name != nullptr; ++one) {
            names.emplace_back(one->if_name);
        }
        if_freenameindex(all);
    }
    return names;
}

} // namespace

Socket::Socket() : descriptor_(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0)) {
    if (descriptor_ < 0) {
        throw std::system_error(errno, std::generic_category(), "cannot open a UDP socket");
    }
}

Socket::~Socket() {
    close(descriptor_);
}

sockaddr_in socketAddressOf(const Endpoint& endpoint) {
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_addr.s_addr = htonl(endpoint.address);
    address.sin_port = htons(endpoint.port);
    return address;
}

ip_mreqn membershipOf(const Endpoint& group, const std::string& interface) {
    ip_mreqn membership{};
    membership.imr_multiaddr = socketAddressOf(group).sin_addr;
    membership.imr_ifindex = static_cast<int>(if_nametoindex(interface.c_str()));
    if (membership.imr_ifindex == 0) {
        throw InputError(fmt::format("{}: there is no network interface {}; {}", group.text(),
                                     inQuotes(interface),
                                     suggestChoice(interface, interfaceNames())));
    }
    return membership;
}

} // namespace cw::stream
