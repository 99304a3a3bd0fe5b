#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cw::stream {

struct Endpoint {
    /// IPv4, in the host's byte order. The default is loopback.
    std::uint32_t address = 0x7f000001;
    std::uint16_t port = 0;

    [[nodiscard]] bool isMulticast() const { return address >> 28U == 0xe; }
    /// Such as "127.0.0.1:4346".
    [[nodiscard]] std::string text() const;
    bool operator==(const Endpoint&) const = default;
};

/// Each port takes a thread or two.
inline constexpr std::size_t mostEndpoints = 64;

/// Asks the system for the address of a host's name.
std::optional<std::uint32_t> lookUpHost(const std::string& name);

/// Reads `stream.listen` or `--to`: PORT, FIRST-LAST, either after HOST:, and lists of those, in
/// which a host holds until the next. Throws InputError with the mend.
std::vector<Endpoint> parseEndpoints(std::string_view text,
                                     decltype(&lookUpHost) lookUp = lookUpHost);

/// One for each of `sources`: those given, or consecutive ports from the only one. Throws
/// InputError.
std::vector<Endpoint> endpointsFor(std::size_t sources, std::vector<Endpoint> given);

} // namespace cw::stream
