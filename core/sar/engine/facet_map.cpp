#include "core/sar/engine/facet_map.hpp"

#include "core/base/error.hpp"
#include "core/run/blocks.hpp"

#include <tbb/parallel_for.h>

namespace cw::sar {

Box boxOf(const Cuboid& extent, const Surface& surface) {
    const auto& [center, half] = extent;
    return {surface.origin + center.x * surface.xAxis + center.y * surface.yAxis +
                center.z * surface.up(),
            {half.x * surface.xAxis, half.y * surface.yAxis, half.z * surface.up()}};
}

Cuboid extentOf(const ImageGrid& grid) {
    const Cuboid extent = extentOf(grid, 0, 0, grid.x.count - 1, grid.y.count - 1);
    if (!std::isfinite(extent.half.z)) {
        throw InputError("the image reaches past the horizon; choose a smaller spacing or size");
    }
    return extent;
}

double FacetMap::bytesFor(const FocusSettings& settings) {
    const Relief relief{settings.grid};
    return settings.ground ? 3.0 * sizeof(float) * facetPixels * relief.across() * relief.down()
                           : 0;
}

FacetMap::FacetMap(const FocusSettings& settings, const RunContext& context)
    : grid_(settings.grid), shape_{Relief{grid_}.across(), Relief{grid_}.down()} {
    if (!settings.ground) {
        whole_ = sar::extentOf(grid_);
        facetHalf_ = extentOf(0, 0, {}).half;
        return;
    }
    itemsInMemory({bytesFor(settings), 1, 0}, *context.backend, context.memory, "the image");
    facets_.resize(shape_.facets());
    const std::size_t floats = facets_.size() * 3 * facetPixels;
    // NOLINTNEXTLINE(modernize-avoid-c-arrays): a container would fill gigabytes twice
    offsets_ = {std::make_unique_for_overwrite<float[]>(floats), floats};
    tbb::parallel_for(0, shape_.facets(), [&](int index) {
        throwIfStopped(context);
        placeFacet(*settings.ground, index);
    });
    whole_ = extentOf(0, 0, shape_);
    for (const Cuboid& facet : facets_) {
        facetHalf_ = Cuboid::highest(facetHalf_, facet.half);
    }
}

void FacetMap::placeFacet(const Ground& ground, int index) {
    const auto part = [](const Axis& axis, std::size_t facet) {
        const std::size_t first = facet * facetSide;
        return Axis{axis.at(first), axis.step,
                    std::min<std::size_t>(facetSide, axis.count - first)};
    };
    const Axis x = part(grid_.x, index % shape_.across);
    const Axis y = part(grid_.y, index / shape_.across);
    std::array<Vec3, facetPixels> storage;
    const std::span positions = std::span(storage).first(x.count * y.count);
    ground.place(x, y, positions);
    const Surface surface = grid_.surface;
    Vec3 low = movedTo(surface, positions.front());
    Vec3 high = low;
    double sum = 0;
    for (Vec3& position : positions) {
        position = movedTo(surface, position);
        low = Cuboid::lowest(low, position);
        high = Cuboid::highest(high, position);
        sum += position.x;
    }
    if (!std::isfinite(sum)) {
        throw InputError("part of the image lies off its map; choose a smaller spacing or size");
    }
    facets_[index] = Cuboid::between(low, high);
    const Vec3 center = facets_[index].center;
    float* offset = offsets_.data() + std::size_t{3} * facetPixels * index;
    for (std::size_t row = 0; row < facetSide; ++row) {
        for (std::size_t column = 0; column < facetSide; ++column, ++offset) {
            const Vec3& position =
                positions[std::min(row, y.count - 1) * x.count + std::min(column, x.count - 1)];
            offset[0] = static_cast<float>(position.x - center.x);
            offset[facetPixels] = static_cast<float>(position.y - center.y);
            offset[facetPixels + facetPixels] = static_cast<float>(position.z - center.z);
        }
    }
}

Cuboid FacetMap::extentOf(int column, int row, RegionShape shape) const {
    const auto right = static_cast<std::size_t>(std::min(column + shape.across, shape_.across));
    const auto top = static_cast<std::size_t>(std::min(row + shape.down, shape_.down));
    if (facets_.empty()) {
        return sar::extentOf(grid_, std::size_t{facetSide} * column, std::size_t{facetSide} * row,
                             std::min(right * facetSide, grid_.x.count) - 1,
                             std::min(top * facetSide, grid_.y.count) - 1);
    }
    Cuboid extent = facets_[row * shape_.across + column];
    for (std::size_t j = row; j < top; ++j) {
        for (std::size_t i = column; i < right; ++i) {
            extent = extent.united(facets_[j * shape_.across + i]);
        }
    }
    return extent;
}

Vec3 FacetMap::typicalHalf(RegionShape shape) const {
    const double relief = std::sqrt(std::max(shape.across, shape.down));
    return Cuboid::lowest(whole_.half, {facetHalf_.x * shape.across, facetHalf_.y * shape.down,
                                        facetHalf_.z * relief});
}

} // namespace cw::sar
