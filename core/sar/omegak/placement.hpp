#pragma once

// From a sheet of cells in u, v and depth to the pixels, for both back ends.

#include "core/sar/omegak/rows.hpp"

namespace cw::sar {

/// A coordinate of the pixel in column x and row y of image z, in metres.
struct Coordinate {
    double origin = 0;
    std::array<double, 3> steps{};

    [[nodiscard]] CW_HOST_DEVICE double at(int x, int y, int z) const {
        return origin + z * steps[2] + y * steps[1] + x * steps[0];
    }
};

/// Where the pixels lie, seen from the scan's first position.
struct PixelFrame {
    std::array<int, 3> counts{};
    /// u and v.
    std::array<Coordinate, 2> lateral;
    /// At right angles to a line, and to each other. A plane has only the second.
    std::array<Coordinate, 2> away;
    /// Half of that between the antennas, in the same two directions.
    std::array<double, 2> halfSeparation{};

    /// Antennas that stand apart, across both the scan and the line of sight, see a pixel as one
    /// antenna would from further away.
    [[nodiscard]] CW_HOST_DEVICE double squaredDepth(int x, int y, int z) const {
        const double a = away[0].at(x, y, z);
        const double b = away[1].at(x, y, z);
        const double moment = halfSeparation[0] * b - halfSeparation[1] * a;
        const double square = a * a + b * b;
        return moment == 0 ? square : square + moment * moment / square;
    }
};

/// The cells of a sheet along one axis.
struct Cells {
    double start = 0;
    double perMetre = 1;
    int count = 1;
    /// Whether pixels fall between the cells, and not on them.
    bool isInterpolated = false;
    /// The wavenumber that was taken out of the cells, whose phase is zero at `start`.
    double carrier = 0;
    TapPolynomials taps{};
};

struct Placement {
    Sheet sheet;
    /// u, v and depth.
    std::array<Cells, 3> cells;
    PixelFrame pixels;
    /// Only pixels from the first squared depth up to the second are placed.
    std::array<double, 2> squaredDepths{};
    /// Added to their squared depths, for antennas that stand apart along the scan.
    double recession = 0;
    /// Pixels are multiplied by the root of their depth, this many times. It is zero unless depths
    /// are interpolated.
    int roots = 0;
    /// Whether to add to the images, or overwrite them.
    bool adds = false;
    Complex* images = nullptr;

    [[nodiscard]] CW_HOST_DEVICE bool takes(double squaredDepth) const {
        return squaredDepth >= squaredDepths[0] && squaredDepth < squaredDepths[1];
    }
    [[nodiscard]] CW_HOST_DEVICE Complex* pixelAt(int x, int y, int z) const {
        return images + (std::ptrdiff_t{z} * pixels.counts[1] + y) * pixels.counts[0] + x;
    }
    /// Has a bit for each axis that is interpolated.
    [[nodiscard]] int form() const {
        return (cells[0].isInterpolated ? 1 : 0) + (cells[1].isInterpolated ? 2 : 0) +
               (cells[2].isInterpolated ? 4 : 0);
    }
};

/// The cells that make up a pixel, along one axis.
template <bool IsInterpolated>
struct Stencil {
    static constexpr int taps = IsInterpolated ? spreadTaps : 1;

    CW_INLINE Stencil(const Cells& cells, double metres) {
        const double position = (metres - cells.start) * cells.perMetre - 0.5 * (taps - 1);
        const double cell = scalar::nearest(position);
        first = std::min(std::max(static_cast<int>(cell), 0), cells.count - taps);
        if constexpr (IsInterpolated) {
            CW_UNROLL
            for (int tap = 0; tap < taps; ++tap) {
                weights[tap] =
                    scalar::polynomialAt(cells.taps[tap], static_cast<float>(position - first));
            }
            turns = (metres - cells.start) * cells.carrier;
        }
    }

    template <class ValueAt>
    [[nodiscard]] CW_INLINE scalar::Phasor<float> sum(ValueAt valueAt) const {
        scalar::Phasor<float> total = scalar::scaled(valueAt(first), weights[0]);
        CW_UNROLL
        for (int tap = 1; tap < taps; ++tap) {
            const scalar::Phasor<float> value = valueAt(first + tap);
            total = {total.re + value.re * weights[tap], total.im + value.im * weights[tap]};
        }
        return total;
    }

    int first = 0;
    std::array<float, taps> weights{1};
    double turns = 0;
};

/// Where a pixel lies among the cells.
template <int Form>
struct Site {
    CW_INLINE Site(const Placement& placement, int x, int y, int z, double squaredDepth)
        : depth(std::sqrt(squaredDepth + placement.recession)),
          inU(placement.cells[0], placement.pixels.lateral[0].at(x, y, z)),
          inV(placement.cells[1], placement.pixels.lateral[1].at(x, y, z)),
          inDepth(placement.cells[2], depth) {}

    double depth;
    Stencil<(Form & 1) != 0> inU;
    Stencil<(Form & 2) != 0> inV;
    Stencil<(Form & 4) != 0> inDepth;
};

/// `Pair` is two floats, x and y, that the back end moves as one.
template <int Form, class Pair>
CW_INLINE void placePixel(const Placement& placement, int x, int y, int z) {
    const double square = placement.pixels.squaredDepth(x, y, z);
    if (!placement.takes(square)) {
        return;
    }
    const Site<Form> site(placement, x, y, z, square);
    scalar::Phasor<float> value = site.inV.sum([&](int v) {
        return site.inU.sum([&](int u) {
            const auto* row = reinterpret_cast<const Pair*>(placement.sheet.at(u, v));
            return site.inDepth.sum([&](int cell) {
                const Pair pair = row[cell];
                return scalar::Phasor<float>{pair.x, pair.y};
            });
        });
    });
    if constexpr (Form != 0) {
        const double turns = site.inU.turns + site.inV.turns + site.inDepth.turns;
        value = scalar::times(
            value, scalar::unitPhasor(static_cast<float>(turns - scalar::nearest(turns))));
    }
    if (placement.roots > 0) {
        const auto metres = static_cast<float>(site.depth);
        value = scalar::scaled(value, placement.roots == 1 ? std::sqrt(metres) : metres);
    }
    Pair& pixel = *reinterpret_cast<Pair*>(placement.pixelAt(x, y, z));
    const Pair before = placement.adds ? pixel : Pair{0, 0};
    pixel = {before.x + value.re, before.y + value.im};
}

} // namespace cw::sar
