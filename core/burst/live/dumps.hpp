#pragma once

#include "core/burst/detection/candidate.hpp"
#include "core/burst/live/byte_pool.hpp"
#include "core/burst/live/schedule.hpp"
#include "core/burst/live/unpacker.hpp"
#include "core/io/write_queue.hpp"

#include <deque>

namespace cw::burst {

/// How many of the latest blocks are kept for dumps.
struct DumpRoom {
    /// `memory` is what the run may hold on the host, and `length` the stream's, if it is known.
    DumpRoom(const Scenario& scenario, const PacketSetup& packets, const Schedule& schedule,
             std::optional<std::int64_t> length, double memory);

    [[nodiscard]] double bytes() const { return static_cast<double>(blocks * blockBytes); }

    std::size_t blockBytes = 0;
    std::size_t blocks = 0;
    /// The fewest with which no dump lacks its beginning.
    std::size_t neededBlocks = 0;
};

/// Keeps a stream's latest packets, and writes those about each strong candidate on a thread of its
/// own, with a scenario that searches them.
class Dumps {
public:
    /// It makes the folder. The setups outlive it. Throws InputError.
    Dumps(const Scenario& scenario, const Setup& setup, const PacketSetup& packets,
          const DumpRoom& room);
    ~Dumps();

    /// On the unpacker's thread.
    void keep(const Unpacked& unpacked);
    /// `start` is as Unpacked has it. For a live stream it never waits.
    void trigger(std::span<const Candidate> candidates, double start);
    /// Waits until all are written. Throws Cancelled.
    void finish(const std::stop_token& stop);

    void addFigures(Report& report) const;

private:
    /// The packets of a block back to back, with those of its lanes in turn.
    struct KeptBlock {
        std::int64_t first = 0;
        std::shared_ptr<BytePool::Bytes> bytes;
        std::vector<std::uint16_t> lengths{};
    };
    using Blocks = std::vector<std::shared_ptr<const KeptBlock>>;

    void dump(const Candidate& candidate, double start);
    [[nodiscard]] Scenario searchOf(const Candidate& candidate, const Blocks& blocks) const;
    void write(const std::string& name, Scenario search, const std::string& comment,
               Blocks& blocks);

    Scenario scenario_;
    const Setup* setup_;
    const PacketSetup* packets_;
    DumpRoom room_;
    bool isLive_;
    std::filesystem::path folder_;
    double leastSnr_;
    double diskLeft_;
    BytePool pool_;

    mutable std::mutex mutex_;
    std::deque<std::shared_ptr<const KeptBlock>> kept_;
    /// The end of the blocks that have gone.
    std::int64_t gone_ = 0;
    std::size_t written_ = 0;
    std::size_t failed_ = 0;
    std::string failure_;

    std::size_t cutShort_ = 0;
    std::size_t overCap_ = 0;
    std::size_t crowdedOut_ = 0;
    std::stop_source abandon_;
    WriteQueue queue_;
};

} // namespace cw::burst
