#pragma once

// The two ways from sources to an acquisition: as a network gives packets, or as they are wanted.

#include "core/stream/acquisition.hpp"

namespace cw::stream {

/// Sees each batch of a source as it comes, on the thread that feeds it.
using Tap = std::function<void(std::size_t source, std::span<const Packet>)>;

class Feeding {
public:
    virtual ~Feeding() = default;

    /// The next block, or null after at most a tenth of a second or so.
    virtual SharedBlock next() = 0;
    /// Takes no more packets, and closes the blocks that are open.
    virtual void end() = 0;
    /// Any thread may call it.
    [[nodiscard]] virtual std::uint64_t overflows() const = 0;
};

/// A thread for each source, which never waits for the consumer. Once `isSpent` holds, the sources
/// are emptied and the stream ends. The acquisition has a feeder for each source.
std::unique_ptr<Feeding> feedLive(PacketSources sources, std::shared_ptr<Acquisition> acquisition,
                                  Tap tap, std::function<bool()> isSpent);

/// On the consumer's thread, always from the source that is furthest behind. Nothing is dropped,
/// and the blocks are the same every time.
std::unique_ptr<Feeding> feedOnDemand(PacketSources sources,
                                      std::shared_ptr<Acquisition> acquisition, Tap tap);

} // namespace cw::stream
