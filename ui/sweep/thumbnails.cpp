#include "ui/sweep/thumbnails.hpp"

#include "ui/figure/peaks.hpp"

namespace cw::ui {

std::shared_ptr<const Raster> shrunk(const Raster& raster, int side) {
    return reduced(raster, {0, 0, raster.width(), raster.height()}, {side, side});
}

Look commonLook(const Thumbnails& thumbnails) {
    constexpr std::size_t mostSampled = 24;
    const std::size_t stride = thumbnails.size() / mostSampled + 1;
    Sample sample;
    std::size_t seen = 0;
    for (const auto& [point, raster] : thumbnails) {
        sample.add(seen++ % stride == 0 ? sampleOf(*raster) : Sample{{}, raster->peak()});
    }
    Look look = thumbnails.empty() ? Look{} : usualLook(thumbnails.begin()->second->info());
    const Quantity shown =
        thumbnails.empty() ? Quantity::level : plainQuantity(thumbnails.begin()->second->info());
    const Stretch stretch = stretchFor(Distribution(sample, shown), look);
    look.limits = {std::round(stretch.low), std::ceil(stretch.high)};
    return look;
}

} // namespace cw::ui
