#pragma once

#include <cstdint>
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

/// Reads `stream.listen` or `--to`: PORT, FIRST-LAST, either after HOST:, and lists of those.
/// Throws InputError with the mend.
std::vector<Endpoint> parseEndpoints(std::string_view text);

} // namespace cw::stream
