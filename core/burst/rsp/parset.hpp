#pragma once

// NenuFAR's plan of an observation, as far as it concerns the packets of beamlets.

#include "core/burst/rsp/stream_format.hpp"
#include "core/burst/source.hpp"

#include <filesystem>

namespace cw::burst::rsp {

struct Beamlet {
    /// The lane's number, and the beamlet's place in its packets.
    int lane = 0;
    int place = 0;
    int subband = 0;
};

struct Beam {
    std::vector<Beamlet> beamlets{};
    Observation observation{};
    /// Unix seconds. Outside these its beamlets hold nothing of it.
    double start = -HUGE_VAL;
    double end = HUGE_VAL;

    [[nodiscard]] bool isOnAt(double time) const { return start <= time && time < end; }
    [[nodiscard]] bool meets(const Beam& other) const {
        return start < other.end && other.start < end;
    }
};

struct Parset {
    StreamFormat format;
    /// Beam[0] first. There is at least one.
    std::vector<Beam> beams;
};

/// Throws InputError.
Parset readParset(const std::filesystem::path& file);

} // namespace cw::burst::rsp
