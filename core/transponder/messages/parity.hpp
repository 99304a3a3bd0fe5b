#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace cw::transponder {

/// The remainder of a whole Mode S message under the generator of ICAO Annex 10, volume IV,
/// 3.1.2.3.3. It is what the sender overlaid on the parity: 0, an address or an interrogator's
/// code.
inline std::uint32_t syndromeOf(std::span<const std::uint8_t> message) {
    static constexpr auto table = [] {
        std::array<std::uint32_t, 256> remainders{};
        for (std::uint32_t byte = 0; byte < remainders.size(); ++byte) {
            std::uint32_t remainder = byte << 16U;
            for (int bit = 0; bit < 8; ++bit) {
                remainder = remainder << 1U ^ ((remainder & 0x800000U) != 0 ? 0x1fff409U : 0);
            }
            remainders[byte] = remainder;
        }
        return remainders;
    }();
    std::uint32_t remainder = 0;
    for (const std::uint8_t byte : message) {
        remainder = (remainder << 8U & 0xffffffU) ^ table[remainder >> 16U] ^ byte;
    }
    return remainder;
}

} // namespace cw::transponder
