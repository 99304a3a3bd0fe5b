#pragma once

#include "core/stream/ring.hpp"

#include <condition_variable>
#include <functional>
#include <mutex>

namespace cw::stream {

/// The rings of a layout: one, or one for each independent lane.
struct RingPlan {
    /// As many cells as fit `bytes`, or the fewest that work.
    RingPlan(const Layout& layout, double bytes);

    [[nodiscard]] double bytes() const;

    std::vector<BlockShape> shapes;
    std::size_t cells = 0;
};

struct RingState {
    Counts counts;
    /// Of the fullest ring, now and at most.
    double fill = 0;
    double highestFill = 0;
    std::int64_t closedBlocks = 0;
    std::vector<int> silentLanes;
};

/// Takes packets from any threads, and gives blocks in order. Make it with std::make_shared, since
/// its blocks keep it alive.
class Acquisition : public std::enable_shared_from_this<Acquisition> {
public:
    Acquisition(std::shared_ptr<const Protocol> protocol, const RingPlan& plan,
                std::int64_t mostBlocks, std::size_t feeders, Backend& backend);

    /// The protocol's answer, but never a slot that the packet would not fit.
    [[nodiscard]] Place locate(const Packet& packet) const;
    [[nodiscard]] const Layout& layout() const { return protocol_->layout(); }

    /// Each feeder calls it from one thread at a time. No packet of its own from before `horizon`
    /// is still to come.
    void offer(std::size_t feeder, std::span<const Packet> packets, Clock::time_point horizon);
    /// After the last offer has returned.
    void end();
    /// Makes `take` throw it.
    void fail(std::exception_ptr failure);

    /// Null if there is no block within that time, or if the stream has ended.
    SharedBlock take(Clock::duration wait);
    /// Whether no more packets are wanted.
    [[nodiscard]] bool hasEnded() const;
    [[nodiscard]] RingState state() const;

private:
    struct Feeder {
        Clock::time_point horizon;
        std::vector<Place> places;
        std::vector<std::pair<Claim, const Packet*>> claims;
    };

    void claim(Feeder& feeder, std::span<const Packet> packets);
    void count(const Place& place, const Packet& packet);
    [[nodiscard]] Ring* readiest();
    [[nodiscard]] bool isOver() const;

    std::shared_ptr<const Protocol> protocol_;
    mutable std::mutex mutex_;
    std::condition_variable changed_;
    Counts counts_;
    std::deque<Ring> rings_;
    std::vector<Feeder> feeders_;
    double highestFill_ = 0;
    bool hasEnded_ = false;
    std::exception_ptr failure_;
};

} // namespace cw::stream
