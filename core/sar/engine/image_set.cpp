#include "core/sar/engine/image_set.hpp"

namespace cw::sar {

ImageSet::ImageSet(const CompressionPlan& plan, const Collection& collection,
                   const FocusSettings& settings, Backend& backend)
    : plan_(&plan), kernels_(&backend.sarKernels()), transmitters_(collection.transmitters),
      pixels_(settings.grid.pixels()), keepsPairs_(settings.keepPairs),
      count_(keepsPairs_ ? collection.pairs() : 1),
      images_(backend.allocate<Complex>(count_ * pixels_)) {
    kernels_->clear(images_.data(), images_.size());
}

double ImageSet::bytesFor(const Collection& collection, const FocusSettings& settings) {
    const std::size_t images = settings.keepPairs ? 2 * collection.pairs() + 1 : 1;
    return static_cast<double>(images * settings.grid.pixels() * sizeof(Complex));
}

std::shared_ptr<const Raster> ImageSet::sum(const RasterInfo& info, std::size_t pulse) const {
    return kernels_->snapshot(info, images_.data(), count_,
                              static_cast<float>(1 / plan_->shareBefore(pulse)));
}

std::vector<std::shared_ptr<const Raster>> ImageSet::finish(const RasterInfo& info) const {
    std::vector rasters{count_ == 1 ? kernels_->raster(info, images_)
                                    : kernels_->snapshot(info, images_.data(), count_, 1)};
    for (std::size_t pair = 0; keepsPairs_ && pair < count_; ++pair) {
        RasterInfo labels = info;
        labels.title += ", " + pairName(pair % transmitters_, pair / transmitters_);
        const double share = plan_->shareOfPair(pair % transmitters_);
        rasters.push_back(
            kernels_->snapshot(labels, of(pair), 1, static_cast<float>(share > 0 ? 1 / share : 0)));
    }
    return rasters;
}

} // namespace cw::sar
