#pragma once

#include "core/transponder/messages/parity.hpp"
#include "core/transponder/reply.hpp"

#include <string>

namespace cw::test {

/// As a receiver would give it.
inline transponder::Reply replyOfHex(const std::string& hex, double time = 0) {
    transponder::Reply reply{.time = time, .length = static_cast<int>(hex.size() / 2)};
    for (std::size_t i = 0; i < hex.size() / 2; ++i) {
        reply.bytes.at(i) = static_cast<std::uint8_t>(std::stoi(hex.substr(2 * i, 2), nullptr, 16));
    }
    const int format = reply.bytes[0] / 8;
    reply.icao = format == 11 || format == 17 || format == 18
                     ? static_cast<std::uint32_t>(std::stoi(hex.substr(2, 6), nullptr, 16))
                     : transponder::syndromeOf(reply.message());
    return reply;
}

} // namespace cw::test
