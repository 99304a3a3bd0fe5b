#pragma once

#include "core/burst/rsp/header.hpp"

#include <algorithm>
#include <vector>

namespace cw::burst::rsp {

/// NenuFAR's payload is [block][beamlet], and LOFAR's [beamlet][block].
enum class Station { nenufar, lofar };

inline const char* nameOf(Station station) {
    return station == Station::lofar ? "LOFAR" : "NenuFAR";
}

/// What fills a LOFAR packet.
inline constexpr int lofarBlocks = 16;
constexpr int lofarBeamlets(int bits) {
    return 976 / bits;
}

struct LaneFormat {
    /// As its headers have it.
    int number = 0;
    int beamlets = 0;
    int blocks = 0;
    /// Header::station, if only one sender is wanted.
    std::optional<std::uint16_t> station{};
};

/// What all the packets of one observation have in common.
struct StreamFormat {
    Station station = Station::nenufar;
    int clock = fastClock;
    int bits = 8;
    /// By their numbers.
    std::vector<LaneFormat> lanes{};

    /// Samples a second, and also a sub-band's width.
    [[nodiscard]] double rate() const { return static_cast<double>(clock) / ticksPerSample; }

    /// Distances in a payload, in bytes.
    [[nodiscard]] int toNextBeamlet(const LaneFormat& lane) const {
        return bits / 2 * (station == Station::lofar ? lane.blocks : 1);
    }
    [[nodiscard]] int toNextSample(const LaneFormat& lane) const {
        return bits / 2 * (station == Station::lofar ? 1 : lane.beamlets);
    }

    /// Without a time.
    [[nodiscard]] Header headerOf(const LaneFormat& lane) const {
        return {lane.number,   false,      clock, bits, lane.station.value_or(0),
                lane.beamlets, lane.blocks};
    }

    /// Null if there is no lane of that number.
    [[nodiscard]] const LaneFormat* find(int number) const {
        const auto found = std::ranges::find(lanes, number, &LaneFormat::number);
        return found == lanes.end() ? nullptr : &*found;
    }

    /// Why a packet does not belong, or null.
    [[nodiscard]] const char* mismatch(const Header& header) const;
};

} // namespace cw::burst::rsp
