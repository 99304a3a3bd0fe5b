#pragma once

#include "core/geometry/box.hpp"
#include "core/run/kind.hpp"
#include "core/sar/engine/rows.hpp"
#include "core/sar/focus_settings.hpp"

namespace cw::sar {

/// Where an image's facets lie. With a ground it holds every pixel's place.
class FacetMap {
public:
    /// Throws Cancelled, or InputError for pixels that lie nowhere.
    FacetMap(const FocusSettings& settings, const RunContext& context);

    [[nodiscard]] const ImageGrid& grid() const { return grid_; }
    [[nodiscard]] RegionShape shape() const { return shape_; }
    [[nodiscard]] const Cuboid& whole() const { return whole_; }
    /// Of the part of a region that lies in the image.
    [[nodiscard]] Cuboid extentOf(int column, int row, RegionShape shape) const;
    /// Roughly the half sides of such regions.
    [[nodiscard]] Vec3 typicalHalf(RegionShape shape) const;

    [[nodiscard]] static double bytesFor(const FocusSettings& settings);
    /// The tables of a Relief, in host memory. They are empty without a ground.
    [[nodiscard]] std::span<const Cuboid> facets() const { return facets_; }
    [[nodiscard]] const Buffer<float>& offsets() const { return offsets_; }

private:
    void placeFacet(const Ground& ground, int index);

    ImageGrid grid_;
    RegionShape shape_;
    std::vector<Cuboid> facets_;
    Buffer<float> offsets_;
    Cuboid whole_;
    Vec3 facetHalf_;
};

/// The extent as a box in the cube's frame.
Box boxOf(const Cuboid& extent, const Surface& surface);

/// Of all the pixels. Throws InputError if some lie past the horizon.
Cuboid extentOf(const ImageGrid& grid);

} // namespace cw::sar
