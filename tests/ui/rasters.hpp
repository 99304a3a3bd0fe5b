#pragma once

#include "core/base/raster.hpp"

#include <functional>
#include <random>

namespace cw::test {

/// Cells of 0.5 m, the first of them at x = 10 m, y = -20 m.
inline RasterInfo gridOf(std::size_t width, std::size_t height) {
    return {"Test",
            {"x", "m", {10, 0.5, width}},
            {"y", "m", {-20, 0.5, height}},
            "1 m²",
            {{"North", 0, 1}}};
}

inline std::shared_ptr<const Raster>
rasterOf(std::size_t width, std::size_t height,
         const std::function<Complex(std::size_t x, std::size_t y)>& valueAt) {
    std::vector<Complex> values;
    values.reserve(width * height);
    for (std::size_t i = 0; i < width * height; ++i) {
        values.push_back(valueAt(i % width, i / width));
    }
    return std::make_shared<HostRaster>(gridOf(width, height), std::move(values));
}

/// 8 x 5 cells, each 1 dB weaker than the one before and with its own phase, from 0 dB in the
/// first cell to -39 dB in the last.
inline std::shared_ptr<const Raster> staircase() {
    return rasterOf(8, 5, [](std::size_t x, std::size_t y) {
        const auto step = static_cast<float>(y * 8 + x);
        return std::polar(std::pow(10.0F, -step / 20), step * static_cast<float>(degree));
    });
}

/// Speckle of unit mean power, with one cell of the given amplitude in it.
inline std::shared_ptr<const Raster> speckle(float point) {
    std::mt19937 random(1);
    std::normal_distribution<float> normal(0, std::sqrt(0.5F));
    return rasterOf(256, 256, [&](std::size_t x, std::size_t y) {
        return x == 100 && y == 50 ? point : Complex(normal(random), normal(random));
    });
}

/// The same values on other axes.
inline std::shared_ptr<const Raster> relabelled(const Raster& raster,
                                                const std::function<void(RasterInfo&)>& edit) {
    RasterInfo info = raster.info();
    edit(info);
    return std::make_shared<HostRaster>(std::move(info), raster.values());
}

inline std::shared_ptr<const Raster> times(const Raster& raster, Complex factor) {
    std::vector<Complex> values = raster.values();
    for (Complex& value : values) {
        value *= factor;
    }
    return std::make_shared<HostRaster>(raster.info(), std::move(values));
}

/// The same values as a linear raster in σ, on steps of 1 ms from 2 s, and of 1 MHz from 1400 MHz.
inline std::shared_ptr<const Raster> spectrogram(const Raster& raster) {
    return relabelled(raster, [&](RasterInfo& info) {
        info = {"Spectrogram",
                {"Time", "s", {2, 1e-3, raster.width()}},
                {"Frequency", "Hz", {1.4e9, 1e6, raster.height()}},
                "σ",
                {},
                false};
        info.isOverNoise = info.isLinear = true;
    });
}

/// Amplitudes on steps of 10 ns from 0, and of 1 kHz from -20 kHz.
inline std::shared_ptr<const Raster> delayDoppler(const Raster& raster) {
    return relabelled(raster, [&](RasterInfo& info) {
        info = {"Surface",
                {"Delay", "s", {0, 1e-8, raster.width()}},
                {"Doppler", "Hz", {-2e4, 1e3, raster.height()}},
                "the peak",
                {},
                false};
    });
}

} // namespace cw::test
