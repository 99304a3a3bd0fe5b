#pragma once

#include "core/stream/protocol.hpp"

#include <array>

namespace cw::stream {

/// What has become of a stream's packets.
struct Counts {
    static constexpr std::size_t verdicts = 6;

    /// All that came, whatever they were.
    std::uint64_t bytes = 0;
    std::array<std::uint64_t, verdicts> byVerdict{};
    /// Why the first of each verdict got it, and its length.
    std::array<std::pair<const char*, std::size_t>, verdicts> firstOfVerdict{};
    Clock::time_point first;
    Clock::time_point last;

    /// Of the data. The first two are counted as their blocks close.
    std::uint64_t taken = 0;
    std::uint64_t lost = 0;
    std::uint64_t repeated = 0;
    /// They came after their blocks had closed, so they also count as lost.
    std::uint64_t late = 0;
    /// Their numbers lay far from those of the rest.
    std::uint64_t stray = 0;
    std::uint64_t reordered = 0;

    std::uint64_t blocks = 0;
    std::uint64_t droppedBlocks = 0;
    std::uint64_t breaks = 0;

    [[nodiscard]] std::uint64_t of(Verdict verdict) const {
        return byVerdict.at(static_cast<std::size_t>(verdict));
    }
};

} // namespace cw::stream
