#pragma once

// Factorized backprojection, and any onto terrain, work on rows: range profiles with one and a
// half bins to a resolution cell. Merging turns the rows of a region into fewer and shorter ones
// for each of its parts. Draping adds rows to the pixels, a square facet at a time.
// Positions are in the image's own coordinates, as for a Cuboid.

#include "core/sar/engine/cuboid.hpp"
#include "core/sar/engine/tiling.hpp"

namespace cw::sar {

inline constexpr double rowOversampling = 1.5;
inline constexpr int rowTaps = 6;
inline constexpr int rowTerms = 6;
/// A row's value at bin + x + rowLead is the sum of kernel[t][p] x^p row[bin + t], for |x| <= 1/2.
using RowKernel = std::array<std::array<float, rowTerms>, rowTaps>;
inline constexpr double rowLead = 0.5 * (rowTaps - 1);

/// A row is its real parts and then its imaginary parts, each `stride` long.
struct RowLayout {
    /// Kernels may read this far past `bins`. A row that wraps repeats itself there.
    static constexpr int padding = 32;

    int bins = 0;
    int stride = 0;
    bool wraps = false;
    double binsPerMetre = 0;
    double turnsPerMetre = 0;
    RowKernel kernel{};

    [[nodiscard]] CW_HOST_DEVICE std::size_t floats() const {
        return 2 * static_cast<std::size_t>(stride);
    }
    [[nodiscard]] CW_HOST_DEVICE int wrapped(int bin) const {
        return bin < bins ? bin : bin % bins;
    }
};

/// A rectangle of facets with rows of its own.
struct Region {
    Vec3 center;
    /// Its place among the regions of the level above.
    int parent = 0;
    /// Of its first facet.
    int column = 0;
    int row = 0;
};

/// The rows of consecutive looks for consecutive regions. The spans are host memory.
struct RowSet {
    RowLayout layout;
    /// [region][look], in device memory.
    float* values = nullptr;
    std::span<const Look> looks;
    std::span<const Region> regions;
    int firstRegion = 0;
    /// Whether a look's firstPath and phasePath count from its path to the region's centre.
    bool centered = false;
};

inline constexpr int mergeTaps = 8;
/// What a look gives to each of some consecutive merged looks.
struct alignas(16) MergeWeights {
    std::array<float, mergeTaps> taps;
};

struct Merge {
    RowSet from;
    RowSet to;
    /// For each look of `from`.
    std::span<const MergeWeights> weights;
    /// The looks from starts[i] up to starts[i + 1] give their last tap to merged look i. There
    /// are mergeTaps more of these than merged looks.
    std::span<const int> starts;
};

inline constexpr int facetSide = 32;
inline constexpr int facetPixels = facetSide * facetSide;

/// Where pixels lie. Without tables, which are device memory, that is on the grid's surface.
struct Relief {
    ImageGrid grid;
    /// In rows of facets.
    const Cuboid* facets = nullptr;
    /// [facet][axis][pixel]: from the facet's centre. Pixels past the image's edge repeat it.
    const float* offsets = nullptr;

    [[nodiscard]] CW_HOST_DEVICE int across() const {
        return divideUp(static_cast<int>(grid.x.count), facetSide);
    }
    [[nodiscard]] CW_HOST_DEVICE int down() const {
        return divideUp(static_cast<int>(grid.y.count), facetSide);
    }
};

/// A region's size in facets.
struct RegionShape {
    int across = 1;
    int down = 1;

    [[nodiscard]] CW_HOST_DEVICE int facets() const { return across * down; }
};

struct Draping {
    RowSet rows;
    /// For each look, or empty.
    std::span<const Beam> beams;
    Relief relief;
    RegionShape shape;
    /// Facets count through each region in turn, and include those past the image's edges.
    int firstFacet = 0;
    int facetCount = 0;
};

} // namespace cw::sar
