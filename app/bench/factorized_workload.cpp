#include "app/bench/direct_sums.hpp"
#include "app/bench/workloads.hpp"
#include "core/base/random.hpp"
#include "core/sar/engine/methods.hpp"
#include "core/sar/engine/stages.hpp"

#include <tbb/parallel_for.h>

namespace cw::bench {
namespace {

/// The track of the backprojection workload. A band of 300 MHz resolves 0.83 m on the ground, and
/// its samples cover 2048 m of range.
sar::Collection spotlight(std::size_t pulses, std::size_t frequencies) {
    sar::Collection c;
    c.receivers = c.transmitters = 1;
    c.pulses = pulses;
    c.frequency = Axis::around(9.6e9, speedOfLight / static_cast<double>(frequencies), frequencies);
    c.waveform.assign(frequencies, 1);
    const Axis track = Axis::around(0, 1.5, pulses);
    for (std::size_t q = 0; q < pulses; ++q) {
        c.txPosition.push_back({-450e3, track.at(q), 600e3});
        c.referenceDelay.push_back(2 * length(c.txPosition.back()) / speedOfLight);
    }
    c.rxPosition = c.txPosition;
    return c;
}

} // namespace

Result factorized(const Trial& trial) {
    constexpr std::size_t side = 4096;
    const sar::Collection c = spotlight(side, side);
    sar::FocusSettings settings{{{}, Axis::around(0, 0.5, side), Axis::around(0, 0.5, side)}};
    settings.method = sar::Method::factorized;

    std::vector<Complex> samples(side * side);
    const Random random(1, "samples");
    tbb::parallel_for(std::size_t{0}, samples.size(), [&](std::size_t i) {
        samples[i] =
            Complex(std::complex(random.uniform(2 * i) - 0.5, random.uniform(2 * i + 1) - 0.5));
    });
    Backend& backend = trial.backend;
    const Buffer<Complex> resident = backend.allocate<Complex>(samples.size());
    backend.copy(resident.data(), samples.data(), samples.size());

    RunContext context;
    context.backend = {std::shared_ptr<void>(), &backend};
    RasterInfo info;
    info.x.values = settings.grid.x;
    info.y.values = settings.grid.y;
    std::shared_ptr<const Raster> image;
    Result result;
    result.seconds = trial.time([&] {
        image.reset();
        const auto recipe = sar::planImage(c, settings, context);
        const std::size_t perBlock =
            std::min(side, sar::pulsesPerBlock(recipe->demand(), backend, 0));
        const auto former = recipe->start(context, perBlock, budgetOf(backend, 0) / 2);
        for (std::size_t first = 0; first < side; first += perBlock) {
            former->add({first, std::min(perBlock, side - first)}, resident.data() + first * side,
                        [&](double /*done*/) { trial.throwIfStopped(); });
        }
        image = former->finish(info).front();
    });
    result.rate = static_cast<double>(settings.grid.pixels() * side) / result.seconds;
    result.rateUnit = "pixel-pulses/s";

    constexpr std::size_t checked = 96;
    std::vector<std::pair<Complex, Exact>> pixels(checked);
    tbb::parallel_for(std::size_t{0}, checked, [&](std::size_t i) {
        const auto x = static_cast<std::size_t>(random.uniform(2 * i) * side);
        const auto y = static_cast<std::size_t>(random.uniform(2 * i + 1) * side);
        image->read({x, y, 1, 1}, {&pixels[i].first, 1});
        pixels[i].second =
            directPixel(c, samples, {settings.grid.x.at(x), settings.grid.y.at(y), 0});
    });
    RelativeError error;
    for (const auto& [actual, expected] : pixels) {
        error.add(actual, expected);
    }
    result.error = error.value();
    return result;
}

} // namespace cw::bench
