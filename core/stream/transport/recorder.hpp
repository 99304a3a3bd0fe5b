#pragma once

#include "core/stream/packet.hpp"

#include <filesystem>

namespace cw::stream {

/// Writes packets on a thread of its own: as pcap for .pcap, and back to back for .packets. The
/// file appears whole or not at all.
class Recorder {
public:
    /// If `waits`, a slow disk holds up `add`. Otherwise it loses packets, which are counted.
    Recorder(const std::filesystem::path& file, bool waits);
    ~Recorder();

    /// Copies them. `port` is the UDP port that a pcap file names. Any threads may call it at once.
    void add(std::span<const Packet> packets, std::uint16_t port);
    /// Throws if the writing has failed. Until then, a failure only makes packets count as skipped.
    void commit();
    /// For a run that has failed: commits if it can, but replaces no earlier file.
    void salvage() noexcept;
    [[nodiscard]] std::uint64_t skipped() const;

private:
    class State;
    std::unique_ptr<State> state_;
};

} // namespace cw::stream
