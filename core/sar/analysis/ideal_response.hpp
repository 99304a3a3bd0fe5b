#pragma once

#include "core/sar/focus_settings.hpp"
#include "core/sar/simulation.hpp"

#include <array>

namespace cw::sar {

/// A sample of a collection's pulses and frequencies: all that a point's ideal image depends on.
struct Aperture {
    /// A group of neighbouring frequencies, and its share of the matched filter's gain.
    struct Line {
        double frequency = 0;
        double weight = 0;
    };

    /// Without a simulation, the antennas are isotropic and nothing weakens with range.
    Aperture(const Collection& collection, const FocusSettings& settings,
             const Simulation* simulation);

    /// Gives the pixels' positions.
    FocusSettings image;
    /// One for each sampled pulse. They add up to 1.
    std::vector<double> pulseWeights;
    /// [station][sampled pulse], where the radar believes them to be.
    std::vector<Station> tx;
    std::vector<Station> rx;
    /// Those of `rx`, or empty.
    std::vector<Beam> beams;
    std::vector<std::vector<Line>> linesOfTransmitter;
    double referenceRange = 0;
};

/// The image of a still point, with no errors, noise or cross-talk. Vectors lie in the image's
/// plane, with z = 0.
class IdealResponse {
public:
    /// Spatial frequencies, in cycles a metre.
    struct Band {
        Vec3 center;
        Vec3 extent;
    };

    /// For a point at `target`, which appears at (x, y).
    IdealResponse(const Aperture& aperture, Vec3 target, double x, double y);

    /// The peak's amplitude for a unit point.
    [[nodiscard]] double gain() const { return gain_; }
    [[nodiscard]] const Band& band() const { return band_; }
    /// The lines on which the sidelobes of range and of azimuth lie. Squint skews them.
    [[nodiscard]] std::array<Vec3, 2> axes() const;
    /// Near the -3 dB width; infinite where the data set no bound.
    [[nodiscard]] double roughWidth(Vec3 direction) const;
    /// The power over the peak's, at offsets from -`steps` to `steps` times `step`.
    [[nodiscard]] std::vector<double> cut(Vec3 direction, double step, std::size_t steps) const;

private:
    /// One pair at one pulse.
    struct Sight {
        /// Cycles per metre and hertz.
        Vec3 direction;
        double weight = 0;
        const std::vector<Aperture::Line>* lines = nullptr;
    };

    void findBand();

    std::size_t pulses_;
    std::vector<Sight> sights_; ///< [pair][pulse]
    double gain_ = 0;
    Band band_;
};

} // namespace cw::sar
