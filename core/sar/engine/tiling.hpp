#pragma once

// Backprojection works on tiles. Over a tile, the path length of one look is a low polynomial,
// fitted in double and evaluated in float. Tiles are sheared along the lines of equal range, so
// that neighbouring lanes read nearly the same range bins at any angle of the track to the grid.

#include "core/base/numbers.hpp"
#include "core/sar/image_grid.hpp"

#include <array>
#include <span>
#include <variant>

namespace cw::sar {

/// One pulse of one pair. With path = |tx - p| + |rx - p|, it adds to the pixel at p its profile
/// at bin (path - firstPath) binsPerMetre, times exp(j 2 pi (path - phasePath) turnsPerMetre).
struct Look {
    Vec3 tx;
    Vec3 rx;
    double firstPath = 0;
    double phasePath = 0;
};

/// A look's profile is a row of real parts and then a row of imaginary parts, each `stride` long.
struct ProfileLayout {
    /// Kernels may read this far past `bins`, but do not use what they find there.
    static constexpr int padding = 64;

    /// Bins wrap round after bins - 1, so a profile that covers a whole period repeats its first.
    int bins = 0;
    int stride = 0;
    double binsPerMetre = 0;
    double turnsPerMetre = 0;

    [[nodiscard]] float turnsPerBin() const {
        return static_cast<float>(turnsPerMetre / binsPerMetre);
    }
    [[nodiscard]] CW_HOST_DEVICE std::size_t floats() const {
        return 2 * static_cast<std::size_t>(stride);
    }
};

inline constexpr int tileColumns = 32;
inline constexpr int tileRows = 128;
/// How far a tile's pixels lie from its centre, in its sheared coordinates.
inline constexpr float tileReachU = 0.5F * tileColumns + 0.5F;
inline constexpr float tileReachV = 0.5F * tileRows;

CW_HOST_DEVICE constexpr int termsOfOrder(int order) {
    return (order + 1) * (order + 2) / 2;
}

/// Where the coefficient of u^i v^j is kept.
CW_HOST_DEVICE constexpr int termIndex(int i, int j) {
    return termsOfOrder(i + j - 1) + j;
}

/// Interpolation at the Padua points of a tile, in its sheared coordinates.
template <int Order>
struct TileFit {
    static constexpr int terms = termsOfOrder(Order);

    std::array<std::array<double, 2>, terms> nodes;
    /// [node][term]: what a node's value adds to each coefficient.
    std::array<std::array<double, terms>, terms> weights;
};

struct TileCenter {
    int column;
    int row;
};

/// Tiles for one batch of looks. Columns count along the image axis nearer to the range direction.
/// Row v of a tile (counted from its centre) is moved by shift(v) columns.
struct Tiling {
    ImageGrid grid;
    ProfileLayout layout;
    bool transposed = false;
    float shear = 0;
    int columns = 0;
    int rows = 0;
    int overhang = 0;
    int tilesAcross = 0;
    int tilesDown = 0;
    std::variant<const TileFit<2>*, const TileFit<4>*, const TileFit<6>*> fit{};
    /// The polynomial holds for stations at least this far from a tile's centre.
    double safeRange = 0;

    [[nodiscard]] CW_HOST_DEVICE int tiles() const { return tilesAcross * tilesDown; }

    [[nodiscard]] CW_HOST_DEVICE int shift(int v) const {
        return static_cast<int>(std::rint(shear * static_cast<float>(v)));
    }

    [[nodiscard]] CW_HOST_DEVICE TileCenter center(int tile) const {
        return {tile % tilesAcross * tileColumns + tileColumns / 2 - overhang,
                tile / tilesAcross * tileRows + tileRows / 2};
    }

    [[nodiscard]] CW_HOST_DEVICE bool contains(int column, int row) const {
        return column >= 0 && column < columns && row < rows;
    }

    [[nodiscard]] CW_HOST_DEVICE std::size_t pixelIndex(int column, int row) const {
        return transposed ? static_cast<std::size_t>(column) * rows + row
                          : static_cast<std::size_t>(row) * columns + column;
    }

    [[nodiscard]] CW_HOST_DEVICE Vec3 position(double column, double row) const {
        return grid.surface.at(grid.x.start + grid.x.step * (transposed ? row : column),
                               grid.y.start + grid.y.step * (transposed ? column : row));
    }
};

Tiling planTiles(const ImageGrid& grid, const ProfileLayout& layout, std::span<const Look> looks);

/// One look over one tile.
template <int Order>
struct alignas(16) Expansion {
    /// The bin, counted from firstBin, as a polynomial in the sheared coordinates.
    std::array<float, termsOfOrder(Order)> bin;
    /// The constant and linear parts of the phase, over unsheared columns and rows. Those are
    /// whole numbers, so whole turns are dropped, and float keeps its digits.
    std::array<float, 3> turns;
    /// The tile reads `width` bins from firstBin. A width of 0 says that no polynomial holds.
    int firstBin;
    int width;
};

} // namespace cw::sar
