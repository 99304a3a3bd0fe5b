#include "core/stream/transport/endpoint.hpp"

#include "core/base/error.hpp"
#include "core/scenario/words.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <netdb.h>

#include <algorithm>
#include <utility>

namespace cw::stream {
namespace {

constexpr unsigned lastPort = 65535;

unsigned portOf(std::string_view word) {
    const std::optional<std::int64_t> port = parseWhole(trimmed(word));
    if (!port || *port < 0 || std::cmp_greater(*port, lastPort)) {
        throw InputError(fmt::format("{} is no port; give a number up to {}, as in 5000, "
                                     "5000-5003 or 127.0.0.1:5000",
                                     inQuotes(word), lastPort));
    }
    return static_cast<unsigned>(*port);
}

std::uint32_t addressOf(const std::string& host, decltype(&lookUpHost) lookUp) {
    const auto isPartOfName = [](unsigned char c) {
        return std::isalnum(c) != 0 || c == '.' || c == '-' || c == '_';
    };
    if (std::ranges::all_of(host, isPartOfName)) {
        if (in_addr address{}; inet_pton(AF_INET, host.c_str(), &address) == 1) {
            return ntohl(address.s_addr);
        }
        // The system would take a mistyped 10.1.2 for 10.1.0.2.
        if (host.find_first_not_of("0123456789.") != std::string::npos) {
            if (const auto address = lookUp(host)) {
                return *address;
            }
            throw InputError(fmt::format(
                "no host is called {}; check the name, or give its IPv4 address", inQuotes(host)));
        }
    }
    throw InputError(
        fmt::format("{} is no IPv4 address or host name; write it as in 127.0.0.1:5000, or give "
                    "the port alone",
                    inQuotes(host)));
}

} // namespace

std::string Endpoint::text() const {
    return fmt::format("{}.{}.{}.{}:{}", address >> 24U, address >> 16U & 255U,
                       address >> 8U & 255U, address & 255U, port);
}

std::optional<std::uint32_t> lookUpHost(const std::string& name) {
    addrinfo wanted{};
    wanted.ai_family = AF_INET;
    addrinfo* found = nullptr;
    if (getaddrinfo(name.c_str(), nullptr, &wanted, &found) != 0) {
        return {};
    }
    const std::uint32_t address =
        ntohl(reinterpret_cast<const sockaddr_in*>(found->ai_addr)->sin_addr.s_addr);
    freeaddrinfo(found);
    return address;
}

std::vector<Endpoint> parseEndpoints(std::string_view text, decltype(&lookUpHost) lookUp) {
    std::vector<Endpoint> endpoints;
    std::uint32_t address = Endpoint().address;
    for (const std::string_view item : splitAtCommas(text)) {
        const std::size_t colon = item.rfind(':');
        const std::string_view ports = item.substr(colon + 1);
        const std::size_t dash = ports.find('-', 1);
        const unsigned first = portOf(ports.substr(0, dash));
        const unsigned last =
            dash == std::string_view::npos ? first : portOf(ports.substr(dash + 1));
        if (last < first) {
            throw InputError(fmt::format("the ports {}-{} run backwards; write both in full, and "
                                         "the lower first",
                                         first, last));
        }
        if (endpoints.size() + (last - first) >= mostEndpoints) {
            throw InputError(
                fmt::format("there are more than {} ports; name fewer", mostEndpoints));
        }
        if (colon != std::string_view::npos) {
            address = addressOf(std::string(trimmed(item.substr(0, colon))), lookUp);
        }
        for (unsigned port = first; port <= last; ++port) {
            endpoints.push_back({address, static_cast<std::uint16_t>(port)});
        }
    }
    if (endpoints.empty()) {
        throw InputError("there is no port; give one, as in 5000, 5000-5003 or 127.0.0.1:5000");
    }
    return endpoints;
}

std::vector<Endpoint> endpointsFor(std::size_t sources, std::vector<Endpoint> given) {
    if (given.size() == sources) {
        return given;
    }
    if (given.size() != 1) {
        throw InputError(fmt::format("{} ports are named, but the packets are for {}; name that "
                                     "many, or only the first",
                                     given.size(), sources));
    }
    const Endpoint first = given.front();
    if (first.port + sources > lastPort + 1) {
        throw InputError(fmt::format("{} ports from {} on would pass {}; begin lower", sources,
                                     first.port, lastPort));
    }
    given.clear();
    for (std::size_t i = 0; i < sources; ++i) {
        given.push_back({first.address, static_cast<std::uint16_t>(first.port + i)});
    }
    return given;
}

} // namespace cw::stream
