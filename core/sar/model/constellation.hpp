#pragma once

#include "core/base/random.hpp"
#include "core/geometry/beam.hpp"
#include "core/geometry/path.hpp"
#include "core/run/report.hpp"
#include "core/sar/simulation.hpp"
#include "core/scenario/scenario.hpp"
#include "core/scenario/section_builder.hpp"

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
    /// The date of the middle pulse, as orbit.time takes it. Empty unless the orbits are imported.
    [[nodiscard]] const std::string& middleTime() const { return middleTime_; }
    /// When and how an imported orbit sees the scene, which no field says. Otherwise empty.
    [[nodiscard]] std::vector<Figure> passFigures() const;
    /// The slow times for which the paths are known; only imported orbits have ends.
    [[nodiscard]] Span known() const { return known_; }

    /// The scene's centre.
    [[nodiscard]] Vec3 target() const { return target_; }
    [[nodiscard]] std::size_t size() const { return satellites_.size(); }
    /// These three throw InputError for a time at which an imported orbit has decayed.
    [[nodiscard]] Motion referenceAt(double time) const { return centre_(time); }
    /// Where a satellite is believed to be. Its offsets lie along this motion's TrackFrame.
    [[nodiscard]] Motion motionOf(std::size_t satellite, double time) const;
    /// As the antenna's size gives it, even with effects.antenna_patterns off.
    [[nodiscard]] cw::Beam beamOf(std::size_t satellite, double time) const;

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
    /// The formation's centre first, then each satellite.
    std::vector<Path> importPaths(const Scenario& scenario);
    void requireAboveHorizon(const Scenario& scenario) const;
    [[nodiscard]] cw::Beam aim(const Satellite& satellite, const Motion& motion) const;
    [[nodiscard]] Pose poseOf(const Satellite& satellite, double time) const;
    void flyPulse(std::size_t pulse, std::size_t slot, Simulation& simulation) const;

    Geodetic place_;
    Vec3 target_;
    Path centre_;
    Motion reference_;
    std::string middleTime_;
    Span known_{-HUGE_VAL, HUGE_VAL};
    std::vector<Satellite> satellites_;
    std::vector<std::size_t> transmitters_;
    std::size_t pulses_;
    double prf_;
    Random jitter_;
    bool spotlight_;
    bool movesInFlight_;
    bool hasPatterns_;
    /// In wavelengths.
    double apertureLength_ = 0;
    double apertureHeight_ = 0;
};

} // namespace cw::sar
