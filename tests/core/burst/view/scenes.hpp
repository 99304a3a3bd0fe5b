#pragma once

#include "core/base/raster.hpp"
#include "core/burst/clean/clean_stream.hpp"
#include "core/burst/model/simulation.hpp"

#include <algorithm>
#include <atomic>

namespace cw::test {

/// 64 channels at L band, in samples of 1 ms. A DM of 100 sweeps them in 123 samples.
inline burst::Simulation lBandSky(std::int64_t samples, std::vector<burst::Pulse> bursts = {}) {
    return {burst::evenBand(1.2e9, 1.6e9, 64, 1e-3), samples, {std::move(bursts)}};
}

inline burst::Pulse sharpPulse(double time, double dm, double width, double snr) {
    return {time, dm, width, snr, burst::PulseShape::boxcar};
}

/// Counts the spectra that are read, and may claim to be a later part of a recording.
class WatchedSource final : public burst::Source {
public:
    explicit WatchedSource(const burst::Simulation& simulation, std::int64_t skipped = 0)
        : source_(burst::simulate(simulation)), info_(source_->info()) {
        info_.skipped = skipped;
    }

    [[nodiscard]] const burst::SourceInfo& info() const override { return info_; }
    void read(std::int64_t first, std::span<std::byte> spectra) const override {
        spectraRead += static_cast<std::int64_t>(spectra.size() / info_.layout.bytes());
        source_->read(first, spectra);
    }

    mutable std::atomic<std::int64_t> spectraRead = 0;

private:
    std::shared_ptr<const burst::Source> source_;
    burst::SourceInfo info_;
};

/// All of a source in one block.
struct CleanedWhole {
    CleanedWhole(const burst::Source& source, burst::CleanSettings settings, Backend& backend)
        : tiles(
              static_cast<int>(divideUp<std::int64_t>(source.info().samples, burst::tileSamples))),
          pitch(tiles * burst::tileSamples),
          values(static_cast<std::size_t>(pitch) * source.info().band.channels()) {
        settings.makesUpForMasks = false;
        const Buffer<burst::Half> rows = backend.allocate<burst::Half>(values.size());
        burst::CleanStream(source, settings, backend, 0, tiles, tiles).next({rows.data(), pitch});
        backend.copy(values.data(), rows.data(), values.size());
    }

    [[nodiscard]] double at(int channel, std::int64_t sample) const {
        return sample < 0 || sample >= pitch
                   ? 0
                   : burst::toFloat(values[std::int64_t{channel} * pitch + sample]);
    }

    int tiles;
    int pitch;
    std::vector<burst::Half> values;
};

struct HighestCell {
    double x = 0;
    double y = 0;
    double value = 0;
};

inline HighestCell highestCell(const Raster& raster) {
    const std::vector<Complex> values = raster.values();
    const auto highest = std::ranges::max_element(values, {}, [](Complex z) { return z.real(); });
    const auto index = static_cast<std::size_t>(highest - values.begin());
    return {raster.info().x.values.at(index % raster.width()),
            raster.info().y.values.at(index / raster.width()), highest->real()};
}

/// The mean over the rows of the column at this x.
inline double columnMean(const Raster& raster, double x) {
    const Axis& axis = raster.info().x.values;
    std::vector<Complex> cells(raster.height());
    raster.read({static_cast<std::size_t>(std::lround((x - axis.start) / axis.step)), 0, 1,
                 raster.height()},
                cells);
    double sum = 0;
    for (const Complex cell : cells) {
        sum += cell.real();
    }
    return sum / static_cast<double>(cells.size());
}

} // namespace cw::test
