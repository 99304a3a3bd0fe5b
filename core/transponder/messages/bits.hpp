#pragma once

#include <cstdint>
#include <span>

namespace cw::transponder {

/// Up to seven bytes of a message. Bits count from 1, as ICAO's tables number them.
class MessageBits {
public:
    explicit MessageBits(std::span<const std::uint8_t> bytes)
        : size_(8 * static_cast<int>(bytes.size())) {
        for (const std::uint8_t byte : bytes) {
            bits_ = bits_ << 8U | byte;
        }
    }

    /// At most 31 bits, with `last` among them.
    [[nodiscard]] int field(int first, int last) const {
        const std::uint64_t mask = (1ULL << static_cast<unsigned>(last - first + 1)) - 1;
        return static_cast<int>(bits_ >> static_cast<unsigned>(size_ - last) & mask);
    }
    /// In two's complement.
    [[nodiscard]] int signedField(int first, int last) const {
        return field(first + 1, last) - (has(first) ? 1 << (last - first) : 0);
    }
    [[nodiscard]] bool has(int bit) const { return field(bit, bit) != 0; }

private:
    std::uint64_t bits_ = 0;
    int size_;
};

} // namespace cw::transponder
