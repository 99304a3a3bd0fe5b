#pragma once

// Puts packets in order. A cell of the ring holds one block, and is in turn free, open to packets,
// closed and waiting, and held by the consumer. Nothing here locks.

#include "core/base/backend.hpp"
#include "core/stream/block.hpp"
#include "core/stream/counts.hpp"

#include <deque>
#include <map>
#include <optional>

namespace cw::stream {

/// A lane gives up on a packet once so many of later blocks have come.
inline constexpr int reorderDepth = 32;

/// Where the packets of some lanes lie in a block.
struct BlockShape {
    BlockShape(const Layout& layout, int firstLane, int laneCount);

    /// The fewest cells that leave room for reordering and for the consumer.
    [[nodiscard]] std::size_t fewestCells() const;

    std::vector<LaneSlots> lanes;
    std::size_t slotCount = 0;
    std::size_t bytes = 0;
    double seconds = 0;
    /// The blocks that reorderDepth packets of any lane span.
    std::int64_t reorderBlocks = 1;
};

struct Cell {
    std::byte* bytes = nullptr;
    std::vector<std::uint16_t> lengths;
    /// For each lane.
    std::vector<int> received;
    /// Packets that have a slot here and are still being copied.
    int writers = 0;
    Block block;

    /// Zeroes all that no packet has filled, since it holds an older block's.
    void clearGaps();
};

/// A packet's slot. The cell's block is not handed over until `writers` has been lowered again.
struct Claim {
    Cell* cell = nullptr;
    std::byte* slot = nullptr;
};

class Ring {
public:
    /// It closes `mostBlocks` at most. The counts outlive it.
    Ring(BlockShape shape, std::size_t cells, std::int64_t mostBlocks, Backend& backend,
         Counts& counts);

    /// Nothing if the packet is not to be copied by the caller.
    std::optional<Claim> claim(const Place& place, const Packet& packet);
    /// Closes the blocks that can expect no more. All packets up to `horizon` have been offered.
    void settle(Clock::time_point horizon);
    /// Closes all, since no more packets follow.
    void flush();

    /// The next block, if it can be handed over.
    [[nodiscard]] const Cell* waiting() const;
    Cell* take();
    void release(Cell* cell) { free_.push_back(cell); }

    [[nodiscard]] bool hasBegun() const { return hasBegun_; }
    [[nodiscard]] bool isDone() const { return nextSequence_ >= mostBlocks_; }
    [[nodiscard]] std::int64_t closedBlocks() const { return nextSequence_; }
    [[nodiscard]] double fill() const;
    /// Those of the layout's lanes from which nothing has come.
    [[nodiscard]] std::vector<int> silentLanes() const;

private:
    struct LaneState {
        bool wasHeard = false;
        /// Since the count last broke.
        std::optional<std::int64_t> lowest{};
        std::int64_t highest = 0;
        /// In open cells.
        int pending = 0;
    };
    /// A packet far from the rest, which either strays or begins a new stretch.
    struct Suspect {
        Place place;
        std::int64_t number;
        std::vector<std::byte> bytes;
        Clock::time_point time;
    };

    [[nodiscard]] std::size_t laneOf(const Place& place) const;
    [[nodiscard]] std::size_t slotOf(const Place& place) const;
    [[nodiscard]] bool isNear(std::int64_t number) const;
    std::optional<Claim> admit(const Place& place, std::int64_t number, const Packet& packet);
    void countLate(const Place& place, std::int64_t number);
    Cell* cellFor(std::int64_t number);
    void suspect(const Place& place, std::int64_t number, const Packet& packet);
    void followSuspects();
    void skipTo(std::int64_t number);
    [[nodiscard]] bool isSettled(Clock::time_point horizon) const;
    /// At an end, what would have followed a lane's last packet is not lost.
    void closeFirst(bool isEnd);
    void closeAll(bool isEnd);
    void countClosed(const Cell* cell, bool isEnd);

    BlockShape shape_;
    std::int64_t mostBlocks_;
    /// The blocks that may be open at once.
    std::int64_t window_;
    Counts* counts_;
    Buffer<std::byte> memory_;
    std::vector<Cell> cells_;
    std::vector<Cell*> free_;
    /// From the block `base_` on. One without packets has no cell.
    std::deque<Cell*> open_;
    std::deque<Cell*> closed_;
    std::int64_t base_ = 0;
    std::int64_t nextSequence_ = 0;
    bool hasBegun_ = false;
    /// Whether no block has closed since the start, or since the count broke.
    bool isFresh_ = true;
    std::vector<LaneState> lanes_;
    /// The lengths of the latest blocks that closed with every packet (none) or with some.
    std::map<std::int64_t, std::vector<std::uint16_t>> past_;
    std::deque<Suspect> suspects_;
    Clock::time_point lastAdmitted_;
};

} // namespace cw::stream
