#pragma once

#include "app/bench/direct_sums.hpp"
#include "core/base/random.hpp"
#include "core/sar/omegak/omega_k.hpp"
#include "tests/support/engine_fixtures.hpp"

namespace cw::test {

/// A line or a raster of antenna positions, and an image. The defaults are a rail in a chamber.
struct RailSetup {
    Vec3 middle{0, -3.46, 0};
    Vec3 step{0.015, 0, 0};
    std::size_t columns = 121;
    Vec3 rowStep{};
    std::size_t rows = 1;
    bool isSerpentine = false;
    Vec3 separation{};
    Axis frequency{8e9, 40e6, 101};
    Axis x = Axis::around(0, 0.011, 100);
    Axis y = Axis::around(0, 0.011, 90);

    [[nodiscard]] sar::Collection collection() const {
        sar::Collection c;
        c.receivers = c.transmitters = 1;
        c.pulses = rows * columns;
        c.frequency = frequency;
        c.waveform.assign(frequency.count, 1);
        const auto fromMiddle = [](std::size_t i, std::size_t count) {
            return static_cast<double>(i) - 0.5 * static_cast<double>(count - 1);
        };
        for (std::size_t q = 0; q < c.pulses; ++q) {
            const double direction = isSerpentine && q / columns % 2 == 1 ? -1 : 1;
            const Vec3 place = middle + direction * fromMiddle(q % columns, columns) * step +
                               fromMiddle(q / columns, rows) * rowStep;
            c.txPosition.push_back(place - 0.5 * separation);
            c.rxPosition.push_back(place + 0.5 * separation);
            c.referenceDelay.push_back(2 * length(place) / speedOfLight);
        }
        return c;
    }

    [[nodiscard]] sar::FocusSettings settings() const {
        return {.grid = {{}, x, y}, .method = sar::Method::omegaK};
    }
};

inline RailSetup rasterSetup() {
    return {.middle = {0.01, 0, 0.3},
            .step = {0.008, 0, 0},
            .columns = 24,
            .rowStep = {0, 0.01, 0},
            .rows = 18,
            .frequency = {24e9, 250e6, 24},
            .x = Axis::around(0, 0.003, 50),
            .y = Axis::around(0, 0.003, 40)};
}

/// Every angle and delay is as strong as any other, which no scene can better.
inline std::vector<Complex> noiseFor(const sar::Collection& collection) {
    const Random random(1, "samples");
    std::vector<Complex> samples(collection.pulses * collection.frequency.count);
    for (std::size_t i = 0; i < samples.size(); ++i) {
        samples[i] = random.complexNormal(i);
    }
    return samples;
}

inline std::vector<Complex> echoOf(const sar::Collection& c, Vec3 point) {
    std::vector<Complex> samples;
    for (std::size_t q = 0; q < c.pulses; ++q) {
        const double path = distance(c.txPosition[q], point) + distance(c.rxPosition[q], point);
        const double delay = path / speedOfLight - c.referenceDelay[q];
        for (std::size_t k = 0; k < c.frequency.count; ++k) {
            samples.push_back(c.waveform[k] *
                              Complex(std::polar(1.0, -twoPi * c.frequency.at(k) * delay)));
        }
    }
    return samples;
}

inline RasterInfo labelsFor(const sar::FocusSettings& settings) {
    RasterInfo info;
    info.x.values = settings.grid.x;
    info.y.values = settings.grid.y;
    return info;
}

inline std::shared_ptr<const Raster> focus(const sar::Collection& collection,
                                           const std::vector<Complex>& samples,
                                           const sar::FocusSettings& settings,
                                           const RunContext& context) {
    MemoryCube cube(collection, samples);
    return sar::process(focusJob(&cube, settings), context).sum;
}

/// The sum in double, at some pixels all over an image and at its corners.
class DirectPixels {
public:
    DirectPixels(const sar::Collection& collection, std::span<const Complex> samples,
                 const sar::ImageGrid& grid, double height = 0) {
        indices_ = {0, grid.x.count - 1, grid.pixels() - grid.x.count, grid.pixels() - 1};
        const Random random(1, "pixels");
        while (indices_.size() < 200) {
            indices_.push_back(static_cast<std::size_t>(random.uniform(indices_.size()) *
                                                        static_cast<double>(grid.pixels())));
        }
        for (const std::size_t i : indices_) {
            values_.push_back(bench::directPixel(
                collection, samples,
                {grid.x.at(i % grid.x.count), grid.y.at(i / grid.x.count), height}));
        }
    }

    /// In decibels.
    [[nodiscard]] double errorOf(const Raster& image) const {
        const std::vector<Complex> actual = image.values();
        bench::RelativeError error;
        for (std::size_t i = 0; i < indices_.size(); ++i) {
            error.add(actual[indices_[i]], values_[i]);
        }
        return 2 * toDecibels(error.value());
    }

private:
    std::vector<std::size_t> indices_;
    std::vector<bench::Exact> values_;
};

} // namespace cw::test

Q_DECLARE_METATYPE(cw::test::RailSetup)
