#pragma once

// Which pulses light which ground, and how well.

#include "core/lunar/grid/track_grid.hpp"

namespace cw::lunar {

/// How a collect's beam sweeps the ground. It is quick to find.
struct Sweep {
    Sweep(const Collect& collect, const TrackProjection& projection);

    /// How long a point on the track stays in the beam, in seconds.
    double dwell = 0;
    /// How far the beam reaches along the track from its boresight, in metres.
    double reach = 0;
    /// Of the boresight's track and of the half-power beam across it, in metres.
    double length = 0;
    double width = 0;
};

/// Points of the ground on every few pixels. They are the same in whichever strip they are needed.
struct Lattice {
    /// Pixels from one node to the next.
    std::size_t strideX = 1;
    std::size_t strideY = 1;
    /// The column of pixels on which the first node lies.
    std::size_t firstColumn = 0;
    std::size_t width = 0;
    /// [y][x]. They surround a strip's pixels.
    std::vector<Vec3> places{};
};

/// What the pulses sum to at one place.
struct Gain {
    /// The sum of each pulse's weight times its true gain, which is what a unit point gives.
    float point = 0;
    /// One over the area that a pixel sums, which turns a cross-section into sigma zero.
    float perArea = 0;
    /// The pulses whose weight is not zero.
    float pulses = 0;
};

struct TimeSpan {
    double from = 0;
    double to = 0;
};

/// Takes pulses in bundles, so that its cost is small beside that of focusing. Threads may share
/// one. It refers to its collect and its grid.
class Lighting {
public:
    Lighting(const Collect& collect, const TrackGrid& grid);

    [[nodiscard]] const Sweep& sweep() const { return sweep_; }
    /// Gain::point on the middle of the track, if no pulse were lost.
    [[nodiscard]] double fullGain() const { return fullGain_; }

    [[nodiscard]] Lattice latticeOf(Columns columns) const;
    /// Outside it no pulse lights these places or the ground between them. It may be empty.
    [[nodiscard]] TimeSpan spanLighting(std::span<const Vec3> places) const;
    /// At each place, from the pulses of a span that lights them.
    [[nodiscard]] std::vector<Gain> gains(std::span<const Vec3> places, const Pulses& pulses,
                                          Taper rangeWindow) const;

private:
    const Collect* collect_;
    const TrackGrid* grid_;
    Sweep sweep_;
    double bundleTime_;
    /// In the middle of each bundle.
    std::vector<Sight> sights_;
    std::vector<double> aimsAlong_;
    double fullGain_ = 0;
};

} // namespace cw::lunar
