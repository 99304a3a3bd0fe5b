#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace cw::stream {

/// Joins IPv4 fragments that come in any order. It keeps 64 datagrams open at most, in 4 MiB.
class Reassembly {
public:
    struct Key {
        std::uint32_t from = 0;
        std::uint32_t to = 0;
        std::uint16_t number = 0;

        bool operator==(const Key&) const = default;
    };

    /// Gives the whole, until the next call, if this was the last part that it lacked. `offset` is
    /// a multiple of 8.
    std::span<const std::byte> add(const Key& key, std::size_t offset,
                                   std::span<const std::byte> part, bool isEnd);
    /// Datagrams that were given up, or are still open.
    [[nodiscard]] std::uint64_t incomplete() const { return begun_ - completed_; }

private:
    /// What can follow an IP header.
    static constexpr std::size_t mostBytes = 65515;

    struct Slot {
        Key key;
        /// The count of fragments when it was begun, or 0 if it is free.
        std::uint64_t since = 0;
        /// One for every 8 bytes.
        std::bitset<mostBytes / 8 + 1> filled;
        std::size_t heldBytes = 0;
        /// The end of the furthest part.
        std::size_t reach = 0;
        bool hasEnd = false;
        std::vector<std::byte> bytes;
    };

    Slot& slotFor(const Key& key);
    void begin(Slot& slot, const Key& key);

    std::vector<Slot> slots_;
    std::uint64_t fragments_ = 0;
    std::uint64_t begun_ = 0;
    std::uint64_t completed_ = 0;
};

} // namespace cw::stream
