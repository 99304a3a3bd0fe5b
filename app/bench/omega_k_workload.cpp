#include "app/bench/direct_sums.hpp"
#include "app/bench/workloads.hpp"
#include "core/base/random.hpp"
#include "core/sar/omegak/omega_k.hpp"

#include <tbb/parallel_for.h>

namespace cw::bench {
namespace {

/// From 8 to 12 GHz, with steps and pixels of one resolution cell. The image is as wide as the
/// track and as deep as the frequencies allow, and near enough to use nearly all the spectrum.
/// peers/finufft_omega_k.py has the same.
struct LineScan {
    explicit LineScan(std::size_t side) : samples(side * side) {
        constexpr double spacing = 0.0375;
        const Axis across = Axis::around(0, spacing, side);
        const double range = 7 * spacing * static_cast<double>(side);
        collection.receivers = collection.transmitters = 1;
        collection.pulses = side;
        collection.frequency = {8e9, 4e9 / static_cast<double>(side), side};
        collection.waveform.assign(side, 1);
        for (std::size_t q = 0; q < side; ++q) {
            collection.txPosition.push_back({across.at(q), -range, 0});
            collection.referenceDelay.push_back(2 * std::hypot(across.at(q), range) / speedOfLight);
        }
        collection.rxPosition = collection.txPosition;
        settings.grid = {{}, across, across};
        const Random random(1, "line scan");
        tbb::parallel_for(std::size_t{0}, samples.size(),
                          [&](std::size_t i) { samples[i] = random.complexNormal(i); });
    }

    sar::Collection collection;
    sar::FocusSettings settings;
    std::vector<Complex> samples;
};

double errorOf(const LineScan& scan, const Raster& image) {
    constexpr std::size_t count = 64;
    const sar::ImageGrid& grid = scan.settings.grid;
    const Random random(1, "checked pixels");
    const auto pixel = [&](std::size_t i) {
        const auto side = static_cast<double>(image.width());
        return PixelRect{static_cast<std::size_t>(side * random.uniform(2 * i)),
                         static_cast<std::size_t>(side * random.uniform(2 * i + 1)), 1, 1};
    };
    std::vector<Exact> expected(count);
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
        expected[i] = directPixel(scan.collection, scan.samples,
                                  grid.surface.at(grid.x.at(pixel(i).x), grid.y.at(pixel(i).y)));
    });
    RelativeError error;
    for (std::size_t i = 0; i < count; ++i) {
        Complex actual;
        image.read(pixel(i), {&actual, 1});
        error.add(actual, expected[i]);
    }
    return error.value();
}

} // namespace

Result omegaK(const Trial& trial) {
    Backend& backend = trial.backend;
    const LineScan scan(backend.sharesHostMemory() ? 2048 : 4096);
    const Buffer<Complex> samples = backend.allocate<Complex>(scan.samples.size());
    backend.copy(samples.data(), scan.samples.data(), samples.size());
    RunContext context;
    context.backend = {std::shared_ptr<void>(), &backend};
    const auto recipe = sar::planOmegaK(scan.collection, scan.settings);
    const sar::PulseBlock all{0, scan.collection.pulses};

    std::unique_ptr<sar::Former> former;
    Result result;
    result.seconds = trial.time([&] {
        former.reset();
        former = recipe->start(context, all.count, INFINITY);
        former->add(all, samples.data(), [&](double) { trial.throwIfStopped(); });
    });
    result.rate = static_cast<double>(scan.settings.grid.pixels()) / result.seconds;
    result.rateUnit = "pixels/s";
    RasterInfo info;
    info.x.values = scan.settings.grid.x;
    info.y.values = scan.settings.grid.y;
    result.error = errorOf(scan, *former->finish(info).front());
    return result;
}

} // namespace cw::bench
