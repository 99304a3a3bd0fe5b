#pragma once

// Numbers in packets, at any alignment.

#include <bit>
#include <concepts>
#include <cstddef>
#include <span>

namespace cw::stream {

template <std::unsigned_integral T, std::endian order = std::endian::little>
T numberAt(std::span<const std::byte> bytes, std::size_t first) {
    T value = 0;
    for (std::size_t i = 0; i < sizeof(T); ++i) {
        const std::size_t place = order == std::endian::little ? i : sizeof(T) - 1 - i;
        value |= static_cast<T>(std::to_integer<T>(bytes[first + i]) << 8 * place);
    }
    return value;
}

template <std::unsigned_integral T, std::endian order = std::endian::little>
void putNumber(std::span<std::byte> bytes, std::size_t first, T value) {
    for (std::size_t i = 0; i < sizeof(T); ++i) {
        const std::size_t place = order == std::endian::little ? i : sizeof(T) - 1 - i;
        bytes[first + i] = static_cast<std::byte>(value >> 8 * place);
    }
}

} // namespace cw::stream
