#pragma once

#include "core/base/vec3.hpp"
#include "core/geometry/instant.hpp"
#include "core/signal/waveform.hpp"

#include <optional>

namespace cw::lunar {

/// Moon-fixed and instantaneous, with no allowance for light time.
struct StateTable {
    static constexpr std::size_t fewestRows = 4;

    /// Ascending, in seconds from the first sample.
    std::vector<double> time;
    std::vector<Vec3> station;
    std::vector<Vec3> receiver;
    std::vector<Vec3> boresight;
    /// The direction of the beam's width `along`. Empty means that of the flight.
    std::vector<Vec3> antennaAxis;
};

/// All that a recording says besides its samples. Rates and intervals are the nominal ones.
struct Header {
    double carrier = 0;
    double bandwidth = 0;
    double pulseLength = 0;
    double pulseInterval = 0;
    Sweep sweep = Sweep::up;
    double sampleRate = 0;
    /// In each polarisation.
    std::int64_t samples = 0;
    /// The antenna's widths at half power, in radians.
    double beamAlong = 0;
    double beamAcross = 0;
    /// The amplitude, in counts, of an echo from 1 m² where Sight::gain is 1.
    std::optional<double> calibration;
    /// Radians to add to V.
    double vPhase = 0;
    std::optional<Instant> start;
    StateTable states;

    [[nodiscard]] double duration() const { return static_cast<double>(samples) / sampleRate; }
    [[nodiscard]] double wavelength() const { return speedOfLight / carrier; }
};

/// What is wrong with a header's waveform and rates, and how to mend it.
struct WaveformFault {
    enum class In { sampleRate, pulseLength, pulseInterval, duration };
    In place;
    std::string problem;
};

std::optional<WaveformFault> findFault(const Header& header);

} // namespace cw::lunar
