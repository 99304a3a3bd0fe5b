#pragma once

#include "core/stream/transport/sender.hpp"

#include <deque>
#include <optional>

namespace cw::stream {

/// When the packets of several sources leave, in seconds from the first. It merges them by their
/// own times, so a set rate is shared as the sources' rates are. It has no clock and no threads.
class Timetable {
public:
    static constexpr std::size_t batchPackets = 32;

    Timetable(std::size_t sources, const Pace& pace);

    /// The packet's bytes must last until it has been removed.
    void add(std::size_t source, const Packet& packet);
    void end(std::size_t source);

    /// Whether any packet has its time yet, which takes one from each source.
    [[nodiscard]] bool hasBegun() const { return ranked_ > 0; }
    /// Whether no further packet of the source will be given a time.
    [[nodiscard]] bool hasEnded(std::size_t source) const;
    [[nodiscard]] std::size_t waiting(std::size_t source) const;
    /// The earliest time to ask for the source's next batch, if its next packet has a time.
    [[nodiscard]] std::optional<double> nextTime(std::size_t source) const;

    /// Of those that have been given a time. It is 0 until they are many.
    [[nodiscard]] double packetsPerSecond(std::size_t source) const;

    /// The source's packets that may leave now. There are none while another source lags.
    void batch(std::size_t source, double now, std::vector<std::span<const std::byte>>& out) const;
    /// Removes the first `count`, which left at `now`, and adds them to the totals.
    void remove(std::size_t source, std::size_t count, double now);
    [[nodiscard]] const Sent& sent() const { return sent_; }

private:
    struct Entry {
        std::span<const std::byte> bytes;
        /// Never before that of the source's packet before it.
        Clock::time_point time;
        double due = 0;
        /// Its place among the packets of all sources.
        std::uint64_t rank = 0;
    };

    struct Line {
        std::deque<Entry> entries;
        /// How many of the first have their `due` and `rank`.
        std::size_t timed = 0;
        bool hasEnded = false;
        std::uint64_t everTimed = 0;
        std::optional<Clock::time_point> latest;
        /// By how much its clock has been set back.
        Clock::duration setBack{};
        double notBefore = 0;
    };

    Line* earliestLine();
    void merge();

    Pace pace_;
    std::vector<Line> lines_;
    std::uint64_t ranked_ = 0;
    std::uint64_t timedBytes_ = 0;
    /// The packets' own time at 0 seconds, and that of the latest to be merged.
    Clock::time_point origin_;
    Clock::time_point latest_;
    bool isOver_ = false;
    Sent sent_;
};

} // namespace cw::stream
