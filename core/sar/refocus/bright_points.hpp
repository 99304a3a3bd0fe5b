#pragma once

#include "core/run/kind.hpp"

namespace cw::sar {

/// How far apart bright points have to be.
struct Separation {
    /// Metres between any two.
    double least = 0;
    /// Range resolution cells for each metre along the image's axes. Points in one cell of range
    /// share their clutter, and in a blurred image they are mostly one point.
    double rangeCellsX = 0;
    double rangeCellsY = 0;
};

/// What one reading of an image tells autofocus.
class ImageSurvey {
public:
    /// Throws Cancelled.
    ImageSurvey(const Raster& image, const RunContext& context);

    /// The sum of the squared powers.
    [[nodiscard]] double sharpness() const { return sharpness_; }
    /// Up to `most` peaks, the brightest first, between pixels where they lie so.
    [[nodiscard]] std::vector<Marker::Place> brightPoints(std::size_t most,
                                                          const Separation& separation) const;

private:
    struct Peak {
        double power = 0;
        Marker::Place place;
    };

    double sharpness_ = 0;
    /// The strongest pixel of each small square, the brightest first.
    std::vector<Peak> peaks_;
};

} // namespace cw::sar
