#include "core/sar/engine/stages.hpp"

#include <algorithm>

namespace cw::sar {
namespace {

constexpr double complexBytes = sizeof(Complex);

// Seconds on one nominal core.
constexpr double pixelLookSeconds = 0.25e-9;
constexpr double fftPointSeconds = 4e-9;
constexpr double spreadSeconds(bool weighted) {
    return weighted ? 2e-9 : 1.3e-9;
}

} // namespace

Demand demandOf(const EchoPlan& plan) {
    const auto patches = static_cast<double>(plan.patches.size());
    const double pairs = plan.receivers * plan.transmitters;
    const double cells = static_cast<double>(plan.grids) * plan.cells;
    // The scene, the plan and the back end each hold the patches.
    const double held = 3 * patches * (sizeof(Vec3) + complexBytes) +
                        static_cast<double>(plan.pulses) * (plan.receivers + plan.transmitters) *
                            (sizeof(Station) + sizeof(Vec3));
    return {held, complexBytes * (cells + 2 * pairs * plan.fftSize),
            patches * plan.grids * spreadSeconds(plan.weighted) +
                pairs * plan.fftSize * fftPointSeconds +
                1e-9 * (3 * cells + pairs * plan.frequencies)};
}

Demand demandOf(const ImageGrid& grid, const ProfileLayout& layout, std::size_t pairs) {
    const auto pixels = static_cast<double>(grid.pixels());
    const auto looks = static_cast<double>(pairs);
    const double expansionBytes = pixels / (tileRows * tileColumns) * sizeof(Expansion<6>);
    return {0, looks * (complexBytes * layout.stride + expansionBytes),
            looks * pixelLookSeconds * pixels};
}

Demand demandOf(const CompressionPlan& plan, const Collection& collection,
                const FocusSettings& settings) {
    const auto pairs = static_cast<double>(collection.pairs());
    // The running images, and as much again for the finished ones.
    const double images = settings.keepPairs ? 2 * pairs + 1 : 2;
    Demand demand{images * static_cast<double>(settings.grid.pixels()) * complexBytes,
                  pairs * complexBytes * 2 * plan.fftSize,
                  pairs * (fftPointSeconds * plan.fftSize + 0.5e-9 * plan.layout.stride)};
    return demand += demandOf(settings.grid, plan.layout, collection.pairs());
}

Cost costOf(const JobSize& job) {
    // Planning, laying the scene and flying the pulses, which the host does for either back end.
    const double host = 2e-3 + 60e-9 * job.patches + 0.25e-6 * job.pulses * job.pairs;
    constexpr double transformsPerSample = 3;
    const double kernels =
        job.pulses * job.pairs *
        (job.patches * spreadSeconds(job.weighted) + job.pixels * pixelLookSeconds +
         job.frequencies * transformsPerSample * fftPointSeconds);
    return splitCost(host, kernels);
}

std::size_t pulsesPerBlock(const Demand& demand, Backend& backend, std::size_t memory) {
    return itemsPerBlock(demand, backend, memory, "the image or the scene");
}

Focuser::Focuser(const CompressionPlan& plan, const Collection& collection,
                 const FocusSettings& settings, Backend& backend, std::size_t mostPulses)
    : plan_(&plan), settings_(&settings), kernels_(&backend.sarKernels()),
      transmitters_(collection.transmitters),
      imageCount_(settings.keepPairs ? collection.pairs() : 1),
      compressor_(kernels_->compressor(plan)),
      profiles_(backend.allocate<float>(mostPulses * collection.pairs() * plan.layout.floats())),
      images_(backend.allocate<Complex>(imageCount_ * settings.grid.pixels())) {
    kernels_->clear(images_.data(), images_.size());
}

void Focuser::add(PulseBlock block, const Complex* samples) {
    const LookBlock all = plan_->block(block);
    compressor_->compress(samples, all.sources, profiles_.data());
    const std::size_t perImage = all.looks.size() / imageCount_;
    for (std::size_t image = 0; image < imageCount_; ++image) {
        const auto looks = std::span(all.looks).subspan(image * perImage, perImage);
        kernels_->backproject(planTiles(settings_->grid, plan_->layout, looks), looks,
                              profiles_.data() + image * perImage * plan_->layout.floats(),
                              images_.data() + image * settings_->grid.pixels());
    }
    pulsesAdded_ += block.count;
}

std::shared_ptr<const Raster> Focuser::sum(const RasterInfo& info) const {
    return kernels_->snapshot(info, images_.data(), imageCount_,
                              static_cast<float>(1 / plan_->shareOfPulses(pulsesAdded_)));
}

std::vector<std::shared_ptr<const Raster>> Focuser::pairs(const RasterInfo& info) const {
    std::vector<std::shared_ptr<const Raster>> rasters;
    for (std::size_t pair = 0; settings_->keepPairs && pair < imageCount_; ++pair) {
        RasterInfo labels = info;
        labels.title += ", " + pairName(pair % transmitters_, pair / transmitters_);
        const double share = plan_->shareOfPair(pair % transmitters_);
        rasters.push_back(kernels_->snapshot(labels,
                                             images_.data() + pair * settings_->grid.pixels(), 1,
                                             static_cast<float>(share > 0 ? 1 / share : 0)));
    }
    return rasters;
}

} // namespace cw::sar
