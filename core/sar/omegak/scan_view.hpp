#pragma once

#include "core/sar/omegak/aperture.hpp"
#include "core/sar/omegak/placement.hpp"

namespace cw::sar {

struct Interval {
    double low = 0;
    double high = 0;

    [[nodiscard]] double width() const { return high - low; }
    [[nodiscard]] double middle() const { return 0.5 * (low + high); }
    [[nodiscard]] double leastMagnitude() const { return std::max({low, -high, 0.0}); }
    [[nodiscard]] double mostMagnitude() const { return std::max(-low, high); }
};

/// The values that the pixels take along one axis.
struct Extent {
    Interval metres;
    /// If they are evenly spaced, by this; zero if they are not.
    double spacing = 0;
};

/// How a scan sees the pixels.
struct ScanView {
    /// Throws InputError for what omega-k cannot focus.
    ScanView(const Collection& collection, const FocusSettings& settings, const Axis& heights);

    /// 1 for a line, and 2 for a plane.
    [[nodiscard]] int axes() const { return aperture.isPlanar() ? 2 : 1; }
    /// From the antenna to the pixels, along u or v.
    [[nodiscard]] Interval offsets(int axis) const {
        return {lateral[axis].metres.low - steps[axis] * (aperture.counts[axis] - 1),
                lateral[axis].metres.high};
    }

    ScanLattice aperture;
    /// There and back, in turns per metre of range.
    Axis wavenumber;
    /// The middle of the pixels.
    Vec3 center;
    PixelFrame pixels;
    /// Between the antennas: along u and v, and in depth towards the pixels' middle.
    std::array<double, 3> separation{};
    /// These are along u and v.
    std::array<double, 2> steps{};
    std::array<Extent, 2> lateral;
    Extent depth;
    /// A length that changes no phase that matters.
    double negligible = 0;

private:
    [[nodiscard]] Extent extentOf(const Coordinate& coordinate) const;
    [[nodiscard]] Extent depthsOfPixels() const;
    /// Radians rms, over a sample of the pixels and the positions.
    [[nodiscard]] double bistaticError(const ImageGrid& grid, const Axis& heights) const;
};

} // namespace cw::sar
