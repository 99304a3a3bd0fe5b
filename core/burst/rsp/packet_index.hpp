#pragma once

// Where the packets of RSP_CEP lie in files: back to back, or in a capture.

#include "core/burst/rsp/stream_format.hpp"

#include <filesystem>
#include <memory>
#include <string>

namespace cw::burst::rsp {

/// Packets of one lane that follow each other in time, and lie equally far apart in one file.
struct PacketRun {
    /// The samples from `first` to before `end`, counted from 1970.
    std::int64_t first = 0;
    std::int64_t end = 0;
    /// The first header's place, and the distance to the next.
    std::uint64_t byte = 0;
    std::uint64_t pitch = 0;
    std::size_t file = 0;
};

struct PacketIndex {
    /// Each lane has the set-up of its first sound packet. The station is what the headers suggest.
    StreamFormat format;
    /// For each lane, in order of time and without overlaps.
    std::vector<std::vector<PacketRun>> runs{};
    /// Whether it reaches the end of every file.
    bool isWhole = true;
    /// A capture that holds packets in IP fragments, if there is one. The runs then give no places.
    std::string fragmented{};
    std::vector<std::string> warnings{};

    /// Over all lanes.
    [[nodiscard]] std::int64_t first() const;
    [[nodiscard]] std::int64_t end() const;
    /// The share of the packets that is missing within the lanes.
    [[nodiscard]] double loss() const;
};

enum class Reach {
    head, ///< far enough to have met every lane
    whole ///< every header
};

/// It goes by the first packets, whatever the name.
bool isPacketFile(const std::filesystem::path& file);

/// There is at least one file. Throws InputError.
PacketIndex indexPackets(const std::vector<std::string>& files, Reach reach);

} // namespace cw::burst::rsp
