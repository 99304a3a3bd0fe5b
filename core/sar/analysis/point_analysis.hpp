#pragma once

#include "core/base/raster.hpp"
#include "core/run/report.hpp"
#include "core/sar/analysis/ideal_response.hpp"

#include <stop_token>

namespace cw::sar {

/// A point that a scenario lists. Places are the image's x and y, with z = 0.
struct KnownPoint {
    /// In the cube's frame, at the middle pulse.
    Vec3 position;
    Vec3 place;
    /// Where its height and its motion should put its image.
    Vec3 apparentPlace;
    double crossSection = 0;
};

/// What is known of the scene behind an image; nothing, for recorded data.
struct SceneTruth {
    std::vector<KnownPoint> points{};
    /// Whether the points stand alone.
    bool bare = false;
    /// The image's thermal noise.
    std::optional<double> noisePower{};
};

/// Measures point targets in a finished image, beside theory. docs/sar/analysis.md has the method.
class PointAnalysis {
public:
    PointAnalysis(std::shared_ptr<const Raster> image, Aperture aperture, SceneTruth truth)
        : image_(std::move(image)), aperture_(std::move(aperture)), truth_(std::move(truth)) {}

    /// Each known point, without plots. Throws Cancelled.
    [[nodiscard]] std::vector<Measurement> measureKnown(const std::stop_token& stop) const;
    /// The strongest peak near a place.
    [[nodiscard]] Measurement measureNear(double x, double y) const;

private:
    class Probe;

    [[nodiscard]] Probe probeKnown(std::size_t index) const;
    [[nodiscard]] Measurement describe(const Probe& probe, std::optional<std::size_t> known,
                                       bool withPlots) const;

    std::shared_ptr<const Raster> image_;
    Aperture aperture_;
    SceneTruth truth_;
};

} // namespace cw::sar
