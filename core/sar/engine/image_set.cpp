#include "core/sar/engine/image_set.hpp"

namespace cw::sar {

RasterInfo pairInfo(RasterInfo info, std::size_t pair, std::size_t transmitters) {
    info.title += ", " + pairName(pair % transmitters, pair / transmitters);
    return info;
}

ImageSet::ImageSet(const CompressionPlan& plan, const Collection& collection,
                   const FocusSettings& settings, std::size_t rows, Backend& backend)
    : plan_(&plan), kernels_(&backend.sarKernels()), transmitters_(collection.transmitters),
      pixels_(settings.grid.x.count * rows), keepsPairs_(settings.keepPairs),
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
        const double share = plan_->shareOfPair(pair % transmitters_);
        rasters.push_back(kernels_->snapshot(pairInfo(info, pair, transmitters_), of(pair), 1,
                                             static_cast<float>(share > 0 ? 1 / share : 0)));
    }
    return rasters;
}

} // namespace cw::sar
