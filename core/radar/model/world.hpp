#pragma once

#include "core/base/random.hpp"
#include "core/radar/model/clutter.hpp"
#include "core/radar/model/study.hpp"

namespace cw::radar {

/// No echo is stronger, so that a target which flies through the radar overflows no float.
inline constexpr double strongestSnr = 1e16;

struct Target {
    /// The factor on its amplitude, whose mean power is 1.
    [[nodiscard]] Complex fluctuation(std::size_t frame, std::size_t burst) const;
    /// The mean ideal SNR on a beam's axis.
    [[nodiscard]] double snrAt(double range) const;

    Course course;
    double azimuth = 0;
    /// The SNR at 1 m, or at every range.
    double strength = 0;
    bool fadesWithRange = true;
    int swerling = 0;
    Random random;
};

/// A scenario's radar and surroundings, in SI units and radians.
struct World {
    /// Throws FieldError.
    explicit World(const Scenario& scenario);

    [[nodiscard]] Exposure exposure(const Target& target, std::size_t frame, std::size_t burst,
                                    std::size_t beam) const;
    /// Signed, and in the unit of the noise.
    [[nodiscard]] double jammerAmplitude(std::size_t beam) const;
    /// The most snapshots of speckle that the clutter of a burst has, and the length of each.
    [[nodiscard]] std::size_t clutterSnapshots() const;
    [[nodiscard]] std::size_t speckleLength() const;

    std::uint64_t seed;
    Transceiver radar;
    Antenna antenna;
    /// The ideal SNR of 1 m² at 1 m.
    double unitSnr;
    std::vector<Target> targets;
    std::vector<Layer> layers;
    /// On a beam's axis; 0 without a jammer.
    double jammerToNoise;
    double jammerAzimuth;
};

/// The world and the back end outlive the feed.
std::unique_ptr<Feed> openFeed(const World& world, Backend& backend);

Report reportOn(const World& world);

} // namespace cw::radar
