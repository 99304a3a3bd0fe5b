#pragma once

#include "core/sar/sicd/timeline.hpp"

namespace cw::sar::sicd {

/// The rows or the columns of a SICD. Spatial frequencies are in cycles a metre.
struct Direction {
    /// Metres from the scene's centre, which lies on a pixel.
    Axis values;
    /// The image's pixels in one step.
    std::size_t stride = 1;
    double carrier = 0;
    double bandwidth = 0;
    /// Of the whole spectrum's projection, which squint makes wider than the bandwidth.
    double extent = 0;
    /// Of a point's image, at half power.
    double width = 0;
    /// From the carrier to the middle of each place's spectrum.
    Polynomial2 offset{};
    /// The window, if the spectrum has its shape.
    std::optional<Taper> window{};
    /// Over the bandwidth. It may be empty.
    std::vector<double> weights{};

    /// Where pixels are resampled: the metres from each place to what it shows in the image, and
    /// the middle of the image's spectrum there.
    Polynomial2 shift{};
    Polynomial2 imageCarrier{};

    [[nodiscard]] double imageSpacing() const { return values.step / static_cast<double>(stride); }
};

/// How an image becomes a SICD. docs/sar/sicd.md gives the reasons.
struct Plan {
    Timeline timeline;
    /// Of the image that the pixels come from: the run's, or a finer one if that is too coarse.
    ImageGrid grid{};
    Projection projection{};
    /// The cosine and the sine of the right angles from the image's x to the rows' direction.
    int cosine = 1;
    int sine = 0;
    Direction row{};
    Direction column{};
    /// Whether the ground falls so far from the plane that pixels have to be interpolated.
    bool resamples = false;
    std::array<Geodetic, 4> corners{};

    /// The places of `corners`, as (xrow, ycol, 0).
    [[nodiscard]] std::array<Vec3, 4> cornerPlaces() const;
};

/// Throws InputError, which names `file`, for what SICD cannot describe.
Plan planSicd(const std::filesystem::path& file, const Subject& subject);

/// The plan's SICD 1.4.0 XML.
std::string describePlan(const Plan& plan, const Subject& subject, Method method, Instant created);

} // namespace cw::sar::sicd
