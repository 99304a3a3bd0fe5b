#pragma once

// All that acquisition knows of a protocol: how its packets tile into blocks, and where each goes.

#include "core/stream/packet.hpp"

namespace cw::stream {

/// A numbered series of packets, such as some beamlets, a radar's channel or a sensor.
struct Lane {
    /// The longest packet, with its header.
    std::size_t packetBytes = 0;
    int packetsPerBlock = 1;
};

struct Layout {
    std::vector<Lane> lanes;
    /// Of every packet. What follows it lies on a 64-byte boundary in a block.
    std::size_t headerBytes = 0;
    /// How long the sender takes for one block.
    double blockSeconds = 0;
    /// If so, the lanes count on their own, and a block holds one. Otherwise block n holds the
    /// packets of every lane from n * packetsPerBlock on.
    bool lanesAreIndependent = false;
};

enum class Verdict {
    data,
    marker, ///< the protocol's own, but without samples
    tooShort,
    oversized,
    foreign, ///< of another protocol, sender or set-up
    damaged  ///< as the sender itself says
};

struct Place {
    Verdict verdict = Verdict::foreign;
    /// These two hold for data. The index rises by one from a lane's packet to its next, and lies
    /// between 0 and 2^62.
    int lane = 0;
    std::int64_t index = 0;
    /// For any other verdict, a literal that says why, such as "its clock is not set".
    const char* reason = "";
};

/// It keeps no state, so any threads may use it at once.
class Protocol {
public:
    virtual ~Protocol() = default;

    /// Such as "RSP_CEP".
    [[nodiscard]] virtual std::string name() const = 0;
    [[nodiscard]] virtual const Layout& layout() const = 0;
    /// Takes any bytes at all.
    [[nodiscard]] virtual Place locate(std::span<const std::byte> packet) const = 0;
    /// For files that hold packets back to back: the length of that which begins with `header`, of
    /// Layout::headerBytes. It is 0 if no packet of this protocol begins so.
    [[nodiscard]] virtual std::size_t lengthOf(std::span<const std::byte> header) const = 0;
};

} // namespace cw::stream
