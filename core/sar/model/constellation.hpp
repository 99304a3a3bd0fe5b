#pragma once

#include "core/base/random.hpp"
#include "core/geometry/path.hpp"
#include "core/sar/simulation.hpp"
#include "core/scenario/scenario.hpp"

#include <span>

namespace cw::sar {

/// The rows of [[satellite]] that transmit. Throws FieldError if there are none.
std::vector<std::size_t> transmittingSatellites(const Scenario& scenario);

/// The one-way amplitude towards `target`, relative to boresight.
double antennaPattern(const Station& station, Vec3 target);

/// The platforms of a scenario, with their antennas and clocks.
class Constellation {
public:
    /// Throws FieldError if they cannot see the scene as asked.
    explicit Constellation(const Scenario& scenario);

    /// The formation's centre at the middle pulse.
    [[nodiscard]] Motion reference() const { return reference_; }
    /// Slow time in seconds, zero at the middle pulse.
    [[nodiscard]] double timeOf(std::size_t pulse) const;

    /// Everything about these pulses of a simulation but its signals and its scene.
    [[nodiscard]] Simulation fly(std::span<const std::size_t> pulses) const;

private:
    struct Satellite {
        Path path;
        TrackVector offset;
        TrackVector error;
        double errorPeriod = 0;
        /// Where a stripmap beam points.
        TrackVector boresight{};
        double clockOffset = 0;
        double clockDrift = 0;
        double phaseOffset = 0; ///< turns
        double phaseNoise = 0;  ///< turns

        [[nodiscard]] Vec3 believedPosition(const Motion& motion) const;
    };

    /// One satellite at one moment.
    struct Pose {
        Vec3 believed;
        Vec3 velocity;
        Station station;
    };

    static Satellite readSatellite(const Scenario& scenario, std::size_t index, Path path);
    void requireAboveHorizon(const Scenario& scenario) const;
    [[nodiscard]] Pose poseOf(const Satellite& satellite, double time) const;
    void flyPulse(std::size_t pulse, std::size_t slot, Simulation& simulation) const;

    Geodetic place_;
    Vec3 target_;
    Motion reference_;
    std::vector<Satellite> satellites_;
    std::vector<std::size_t> transmitters_;
    std::size_t pulses_;
    double prf_;
    Random jitter_;
    bool spotlight_;
    bool movesInFlight_;
    /// In wavelengths.
    double apertureLength_ = 0;
    double apertureHeight_ = 0;
};

} // namespace cw::sar
