#include "core/sar/omegak/scan_view.hpp"

#include "core/scenario/units.hpp"

#include <fmt/format.h>

namespace cw::sar {
namespace {

/// Past this many turns, double no longer holds their fractions.
constexpr double mostTurns = 1e11;
/// Radians rms at the highest frequency, or -34 dB: what the model of two antennas may leave.
constexpr double mostBistaticError = 0.02;

/// Up to `most` indices, spread evenly over `count`.
std::vector<int> someOf(int count, int most) {
    std::vector<int> indices(std::min(count, most));
    for (std::size_t i = 0; i < indices.size(); ++i) {
        indices[i] = static_cast<int>((2 * i + 1) * count / (2 * indices.size()));
    }
    return indices;
}

ScanLattice checkedAperture(const Collection& collection, const FocusSettings& settings) {
    if (settings.ground || settings.grid.surface.body.equatorial != 0) {
        refuseOmegaK("focuses onto a plane in the local frame, and not onto terrain, a map or the "
                     "curve of a body");
    }
    if (!collection.beams.empty()) {
        refuseOmegaK("cannot weight each pulse by its antenna's beam");
    }
    if (collection.frequency.start < 0 || !(collection.frequency.last() > 0)) {
        refuseOmegaK("needs absolute frequencies, which are not negative");
    }
    return apertureOf(collection, settings.pulsesOf(collection));
}

} // namespace

ScanView::ScanView(const Collection& collection, const FocusSettings& settings, const Axis& heights)
    : aperture(checkedAperture(collection, settings)),
      wavenumber{2 * collection.frequency.start / speedOfLight,
                 2 * collection.frequency.step / speedOfLight, collection.frequency.count},
      negligible(1e-4 / wavenumber.last()) {
    const ImageGrid& grid = settings.grid;
    const Vec3 up = grid.surface.up();
    const Vec3 corner =
        grid.surface.at(grid.x.start, grid.y.start) + heights.start * up - aperture.origin;
    const auto coordinateAlong = [&](Vec3 axis) {
        return Coordinate{dot(corner, axis),
                          {grid.x.step * dot(grid.surface.xAxis, axis),
                           grid.y.step * dot(grid.surface.yAxis, axis),
                           heights.step * dot(up, axis)}};
    };
    center = grid.surface.at(grid.x.middle(), grid.y.middle()) + heights.middle() * up;
    pixels.counts = {static_cast<int>(grid.x.count), static_cast<int>(grid.y.count),
                     static_cast<int>(heights.count)};
    Vec3 sight = center - aperture.origin;
    for (int axis = 0; axis < axes(); ++axis) {
        const Vec3 direction = unit(aperture.steps[axis]);
        steps[axis] = length(aperture.steps[axis]);
        separation[axis] = dot(aperture.separation, direction);
        pixels.lateral[axis] = coordinateAlong(direction);
        lateral[axis] = extentOf(pixels.lateral[axis]);
        sight = sight - dot(sight, direction) * direction;
    }

    const Vec3 along = unit(aperture.steps[0]);
    if (aperture.isPlanar()) {
        pixels.away[1] = coordinateAlong(cross(along, unit(aperture.steps[1])));
    } else {
        const Vec3 level = cross(up, along);
        const Vec3 across = length(level) > 1e-6 ? unit(level) : grid.surface.xAxis;
        const Vec3 normal = cross(along, across);
        pixels.away = {coordinateAlong(across), coordinateAlong(normal)};
        pixels.halfSeparation = {0.5 * dot(aperture.separation, across),
                                 0.5 * dot(aperture.separation, normal)};
    }
    depth = depthsOfPixels();
    if (!(depth.metres.high * wavenumber.last() < mostTurns)) {
        refuseOmegaK("cannot keep the phase of an image so many wavelengths away");
    }
    separation[2] = length(sight) > negligible ? dot(aperture.separation, unit(sight)) : 0;
    if (const double apart = length(aperture.separation);
        apart > negligible && bistaticError(grid, heights) > mostBistaticError) {
        refuseOmegaK(fmt::format("needs the transmitter and the receiver closer together than {}, "
                                 "since the pixels see that gap from different sides",
                                 formatFigure(apart, "m")));
    }
}

Extent ScanView::extentOf(const Coordinate& coordinate) const {
    Extent extent{{coordinate.origin, coordinate.origin}, steps[0]};
    int changes = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const double change = coordinate.steps[axis] * (pixels.counts[axis] - 1);
        (change < 0 ? extent.metres.low : extent.metres.high) += change;
        if (std::abs(change) > negligible) {
            extent.spacing = ++changes == 1 ? std::abs(coordinate.steps[axis]) : 0;
        }
    }
    return extent;
}

Extent ScanView::depthsOfPixels() const {
    const Extent a = extentOf(pixels.away[0]);
    const Extent b = extentOf(pixels.away[1]);
    const double apart = std::hypot(pixels.halfSeparation[0], pixels.halfSeparation[1]);
    Extent depths{{std::hypot(a.metres.leastMagnitude(), b.metres.leastMagnitude()),
                   std::hypot(a.metres.mostMagnitude(), b.metres.mostMagnitude(), apart)}};
    if (apart > negligible) {
        return depths;
    }
    if (depths.metres.width() <= negligible) {
        depths.spacing = steps[0];
    }
    // Depths are even where the pixels lie level with the line, or under it, and either on one
    // side or as mirror images of each other.
    for (const auto& [changing, other] : {std::pair{a, b}, {b, a}}) {
        const Interval span = changing.metres;
        if (other.metres.mostMagnitude() <= negligible &&
            (span.low > -negligible || span.high < negligible ||
             std::abs(std::remainder(span.low, changing.spacing)) < negligible)) {
            depths.spacing = changing.spacing;
        }
    }
    return depths;
}

/// The separation in depth is that towards the pixels' middle, and so is wrong for the others.
double ScanView::bistaticError(const ImageGrid& grid, const Axis& heights) const {
    const auto pathOf = [](Vec3 sight, Vec3 gap) {
        return 0.5 * (length(sight - 0.5 * gap) + length(sight + 0.5 * gap));
    };
    const std::array places{someOf(aperture.counts[0], 8), someOf(aperture.counts[1], 4)};
    double squares = 0;
    double count = 0;
    const auto addPixel = [&](int x, int y, int z) {
        const Vec3 actual = grid.surface.at(grid.x.at(x), grid.y.at(y)) +
                            heights.at(z) * grid.surface.up() - aperture.origin;
        const Vec3 modelled{pixels.lateral[0].at(x, y, z), pixels.lateral[1].at(x, y, z),
                            std::sqrt(pixels.squaredDepth(x, y, z))};
        for (const int u : places[0]) {
            for (const int v : places[1]) {
                const double error = pathOf(actual - u * aperture.steps[0] - v * aperture.steps[1],
                                            aperture.separation) -
                                     pathOf(modelled - Vec3{u * steps[0], v * steps[1], 0},
                                            {separation[0], separation[1], separation[2]});
                squares += error * error;
                ++count;
            }
        }
    };
    for (const int z : someOf(pixels.counts[2], 4)) {
        for (const int y : someOf(pixels.counts[1], 24)) {
            for (const int x : someOf(pixels.counts[0], 24)) {
                addPixel(x, y, z);
            }
        }
    }
    return twoPi * wavenumber.last() * std::sqrt(squares / count);
}

} // namespace cw::sar
