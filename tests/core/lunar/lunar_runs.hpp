#pragma once

#include "core/lunar/fields.hpp"
#include "core/lunar/focus/processor.hpp"
#include "tests/support/engine_fixtures.hpp"
#include "tests/support/sar_runs.hpp"

namespace cw::test {

/// Two seconds with a narrow beam and no noise, which cover about 3 x 5 km.
inline Scenario smallLunar(std::string_view assignments = {}) {
    const Scenario base =
        with(Scenario(lunar::fields().schema),
             "collect.duration=2 receiver.beam_along=0.5 receiver.beam_across=2.5 "
             "station.pulse_interval=3ms scene.surface=uniform scene.patch_area=2000 "
             "errors.thermal_noise=false image.spacing_along=10 image.spacing_across=50");
    return with(base, assignments);
}

/// A whole grid, put together from its strips.
struct Mosaic {
    Mosaic(const Scenario& scenario, const RunContext& context)
        : collect(scenario, lunar::fields().collect), processor(scenario, collect),
          x(processor.grid().x), y(processor.grid().y), cells(x.cells().count * y.cells().count),
          pixels(lunar::polarisations * x.pixels.count * y.pixels.count) {
        const auto paste = [](const auto& part, std::size_t first, std::size_t width, auto& whole,
                              std::size_t stride) {
            for (std::size_t i = 0; i < part.size(); ++i) {
                whole[i / width * stride + first + i % width] = part[i];
            }
        };
        lunar::StripTakers takers;
        takers.show = [&](const lunar::Strip& strip) {
            const PixelRect rect = processor.grid().cellsOf(strip.columns);
            paste(strip.cells, rect.x, rect.width, cells, x.cells().count);
            paste(strip.pixels, strip.columns.first, strip.columns.count, pixels, x.pixels.count);
            ++strips;
        };
        processor.focus({0, x.pixels.count}, true, takers, context);
    }

    /// Of the cells with data whose place is `wanted`.
    [[nodiscard]] lunar::Stokes mean(const std::function<bool(double, double)>& wanted) const {
        lunar::Average average;
        const std::size_t width = x.cells().count;
        for (std::size_t i = 0; i < cells.size(); ++i) {
            if (cells[i].hasData() && wanted(x.cells().at(i % width), y.cells().at(i / width))) {
                average.add(cells[i]);
            }
        }
        return average.mean();
    }

    lunar::Collect collect;
    lunar::Processor processor;
    lunar::LookedAxis x;
    lunar::LookedAxis y;
    std::vector<lunar::Stokes> cells;
    std::vector<Complex> pixels;
    int strips = 0;
};

} // namespace cw::test
