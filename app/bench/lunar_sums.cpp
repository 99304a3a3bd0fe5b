#include "app/bench/lunar_sums.hpp"

#include "app/bench/direct_sums.hpp"
#include "core/base/random.hpp"

#include <tbb/parallel_for.h>

namespace cw::bench {
namespace {

using Echo = std::array<Exact, lunar::polarisations>;

Echo directEcho(lunar::Pulses& pulses, Vec3 place) {
    const sar::Collection& all = pulses.collection();
    const std::size_t count = all.frequency.count;
    sar::Collection one{all.frame, 1, 1, 1, all.frequency, all.waveform, {}, {}, {}, {}};
    std::vector<Complex> samples(all.samplesPerPulse());
    Echo sum{};
    double gain = 0;
    for (std::size_t q = 0; q < all.pulses; ++q) {
        const lunar::Sight& sight = pulses.sights()[q];
        const double weight = sight.beam.weight(place - sight.rx);
        if (weight == 0) {
            continue;
        }
        gain += weight * sight.gain(place);
        pulses.read({q, 1}, samples);
        for (std::size_t m = 0; m < sum.size(); ++m) {
            one.txPosition = {all.txPosition[q]};
            one.rxPosition = {all.rxPosition[m * all.pulses + q]};
            one.referenceDelay = {all.referenceDelay[m * all.pulses + q]};
            sum[m] +=
                weight * directPixel(one, std::span(samples).subspan(m * count, count), place);
        }
    }
    return {sum[0] / gain, sum[1] / gain};
}

} // namespace

double lunarError(const lunar::Processor& processor, lunar::Columns columns, std::size_t pixels,
                  const RunContext& context) {
    const lunar::TrackGrid& grid = processor.grid();
    const Random random(1, "checked pixels");
    const auto pixelOf = [&](std::size_t draw) {
        return std::pair{columns.first +
                             static_cast<std::size_t>(random.uniform(2 * draw) *
                                                      static_cast<double>(columns.count)),
                         static_cast<std::size_t>(random.uniform(2 * draw + 1) *
                                                  static_cast<double>(grid.y.pixels.count))};
    };
    std::vector<Echo> expected(pixels);
    RelativeError error;
    lunar::StripTakers takers;
    takers.lit = [&](lunar::Columns strip, lunar::Pulses& pulses) {
        tbb::parallel_for(std::size_t{0}, pixels, [&](std::size_t draw) {
            if (const auto [i, j] = pixelOf(draw); strip.holds(i)) {
                expected[draw] =
                    directEcho(pulses, grid.ground->at(grid.x.pixels.at(i), grid.y.pixels.at(j)));
            }
        });
    };
    takers.show = [&](const lunar::Strip& strip) {
        for (std::size_t draw = 0; draw < pixels; ++draw) {
            const auto [i, j] = pixelOf(draw);
            for (std::size_t m = 0; m < lunar::polarisations && strip.columns.holds(i); ++m) {
                const Complex value =
                    strip.pixels[(m * grid.y.pixels.count + j) * strip.columns.count + i -
                                 strip.columns.first];
                if (!std::isnan(value.real())) {
                    error.add(value, expected[draw][m]);
                }
            }
        }
    };
    processor.focus(columns, true, takers, context);
    return error.value();
}

} // namespace cw::bench
