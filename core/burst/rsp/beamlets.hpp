#pragma once

// Which beamlets a scenario takes from its packets, and at what frequencies they lie.

#include "core/burst/rsp/packet_index.hpp"
#include "core/burst/rsp/parset.hpp"
#include "core/scenario/scenario.hpp"

namespace cw::burst::rsp {

struct Subband {
    /// Its centre on the sky, in hertz.
    double frequency = 0;
    /// One for each chosen beam that has it. Their powers are averaged.
    std::vector<Beamlet> beamlets{};
};

struct ChosenBeamlets {
    /// Only with the lanes that hold any of them.
    StreamFormat format;
    /// The numbers of the other lanes.
    std::vector<int> idleLanes{};
    /// Descending. There is at least one.
    std::vector<Subband> subbands{};
    /// If so, the sky's frequency falls within a beamlet as that of its samples rises.
    bool mirrored = false;
    /// Without a date.
    Observation observation{};
    /// When the beams begin, in Unix seconds, if a parset tells.
    std::optional<double> start{};
    std::vector<std::string> warnings{};

    /// Where a beamlet's lane lies in `format`.
    [[nodiscard]] std::size_t laneOf(const Beamlet& beamlet) const {
        return static_cast<std::size_t>(format.find(beamlet.lane) - format.lanes.data());
    }
};

/// `files` is null unless the packets are recorded. Throws InputError.
ChosenBeamlets chooseBeamlets(const Scenario& scenario, const PacketIndex* files);

} // namespace cw::burst::rsp
