#pragma once

// What a search of packets will be like, before it runs. None of it opens a socket.

#include "core/burst/live/dumps.hpp"
#include "core/burst/run/findings.hpp"

namespace cw::burst {

/// Any thread may use it.
struct StreamSetup {
    /// Throws InputError.
    explicit StreamSetup(const Scenario& given);

    [[nodiscard]] const Setup& setup() const { return *blank.setup; }

    Scenario scenario;
    PacketSetup packets;
    /// With no candidates and no spectra.
    Findings blank;
    bool isLive;
    /// In spectra, if the end is known.
    std::optional<std::int64_t> length;
};

/// What a search of it holds on the host.
struct StreamRoom {
    /// `memory` is as a context's. Throws InputError if it is too little, or the stream too short.
    StreamRoom(const StreamSetup& stream, std::size_t memory);

    Schedule schedule;
    int historyTiles;
    double historyBytes;
    std::optional<DumpRoom> dumps;
};

/// Figures and warnings, without those of the packets.
Report streamOutlook(const StreamSetup& stream, const StreamRoom& room);

/// For Kind::check.
Report checkStreamSearch(const Scenario& scenario);

} // namespace cw::burst
