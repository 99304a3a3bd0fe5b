#pragma once

#include "core/stream/packet.hpp"

namespace cw::stream {

/// Where a lane's packets lie in a block, in order and with their headers.
struct LaneSlots {
    /// In the protocol's layout.
    int lane = 0;
    int packets = 0;
    /// From the block's first byte to the first packet, and from each to the next.
    std::size_t offset = 0;
    std::size_t pitch = 0;
    /// Where the lane begins in Block::lengths.
    std::size_t firstSlot = 0;
};

/// One stretch of a stream. Nothing changes it while anyone holds it, and its place in the ring is
/// free again once nobody does.
struct Block {
    /// Counts from 0, with the blocks that were lost or dropped. So it may skip, and never falls.
    std::int64_t sequence = 0;
    /// By the protocol's own count: its packets' index over packetsPerBlock.
    std::int64_t number = 0;
    /// Whether the sender's count broke before it, as after a restart. `sequence` then rises by
    /// one, however much time has passed.
    bool followsBreak = false;
    /// All the lanes, or one if they are independent.
    std::span<const LaneSlots> lanes;
    /// The back end's host memory, which is pinned for a device. A lost packet is all zeros.
    std::span<const std::byte> bytes;
    /// Of each packet, lane by lane, and 0 for one that was lost.
    std::span<const std::uint16_t> lengths;
    std::size_t missing = 0;
    /// When the last of its packets arrived.
    Clock::time_point arrival;

    /// Empty if it was lost.
    [[nodiscard]] std::span<const std::byte> packet(const LaneSlots& lane, int index) const {
        const auto slot = static_cast<std::size_t>(index);
        return bytes.subspan(lane.offset + slot * lane.pitch, lengths[lane.firstSlot + slot]);
    }
};

using SharedBlock = std::shared_ptr<const Block>;

} // namespace cw::stream
