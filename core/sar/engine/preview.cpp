#include "core/sar/engine/preview.hpp"

#include "core/sar/engine/methods.hpp"

namespace cw::sar {
namespace {

constexpr double mostPixels = 1 << 20;
constexpr double fewestPixels = 1 << 14;

Axis thinned(const Axis& axis, std::size_t stride) {
    const std::size_t count = divideUp(axis.count, stride);
    return {axis.at((axis.count - 1 - (count - 1) * stride) / 2),
            axis.step * static_cast<double>(stride), count};
}

} // namespace

std::shared_ptr<const Raster> previewOf(const Collection& collection, FocusSettings settings,
                                        RasterInfo info, PulseBlock block, const Complex* samples,
                                        const RunContext& context) {
    // Coarse pixels take the slowest path of either kernel.
    const double lookSeconds = settings.ground || !collection.beams.empty() ? 20e-9 : 2e-9;
    const double affordable = 2 * blockSeconds * context.backend->cores() /
                              (lookSeconds * static_cast<double>(block.count * collection.pairs()));
    const auto stride = static_cast<std::size_t>(
        std::ceil(std::sqrt(static_cast<double>(settings.grid.pixels()) /
                            std::clamp(affordable, fewestPixels, mostPixels))));
    settings.grid.x = thinned(settings.grid.x, stride);
    settings.grid.y = thinned(settings.grid.y, stride);
    info.x.values = thinned(info.x.values, stride);
    info.y.values = thinned(info.y.values, stride);
    settings.method = Method::exact;
    settings.tolerance = -20;
    settings.keepPairs = false;
    settings.pulses = block;
    const std::unique_ptr<Recipe> recipe = planImage(collection, settings, context);
    const std::unique_ptr<Former> former = recipe->start(context, block.count, 0);
    former->add(block, samples, [&](double /*done*/) { throwIfStopped(context); });
    return former->finish(info).front();
}

} // namespace cw::sar
