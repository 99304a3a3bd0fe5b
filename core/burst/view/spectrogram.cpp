#include "core/burst/view/spectrogram.hpp"

#include "core/burst/view/picture_kernel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

namespace cw::burst {
namespace {

/// Of each role. A pulsar can have millions.
constexpr std::size_t mostMarkers = 5000;

bool covers(const Axis& axis, double value) {
    return value >= axis.start - axis.step / 2 && value <= axis.last() + axis.step / 2;
}

using Placer = std::function<Marker::Place(const Candidate&)>;

/// The strongest first.
void mark(RasterInfo& info, Marker::Role role, std::span<const Candidate> bursts,
          const Placer& placeOf) {
    std::vector<const Candidate*> seen;
    for (const Candidate& burst : bursts) {
        if (const Marker::Place place = placeOf(burst);
            covers(info.x.values, place.x) && covers(info.y.values, place.y)) {
            seen.push_back(&burst);
        }
    }
    std::ranges::sort(seen, {},
                      [](const Candidate* burst) { return std::pair(-burst->snr, burst); });
    seen.resize(std::min(seen.size(), mostMarkers));
    for (const Candidate* burst : seen) {
        info.markers.push_back({role,
                                role == Marker::Role::found ? fmt::format("S/N {:.1f}", burst->snr)
                                                            : fmt::format("DM {:.6g}", burst->dm),
                                placeOf(*burst)});
    }
}

RasterInfo infoOf(std::string title, const Axis& times, RasterAxis y, const Sightings& sightings,
                  const Placer& placeOf) {
    RasterInfo info{.title = std::move(title),
                    .x = {timeLabel, "s", times},
                    .y = std::move(y),
                    .reference = "σ",
                    .bearings = {},
                    .hasPhase = false,
                    .isOverNoise = true,
                    .isLinear = true};
    mark(info, Marker::Role::found, sightings.found, placeOf);
    mark(info, Marker::Role::known, sightings.known, placeOf);
    return info;
}

/// The usual step from one channel to the next.
double spacingOf(const Band& band) {
    std::vector<double> steps;
    for (int channel = 1; channel < band.channels(); ++channel) {
        steps.push_back(band.frequencies[channel - 1] - band.frequencies[channel]);
    }
    const auto middle = steps.begin() + std::ssize(steps) / 2;
    std::ranges::nth_element(steps, middle);
    if (steps.empty() || *middle <= 0) {
        return band.channelWidth;
    }
    // Where there are no gaps the mean is better, since a table may be in single precision.
    const double mean =
        (band.frequencies.front() - band.frequencies.back()) / (band.channels() - 1);
    return std::abs(mean / *middle - 1) < 0.01 ? mean : *middle;
}

} // namespace

Subbands::Subbands(const Band& band, int mostRows, int leastParts)
    : channelsPerPart(divideUp(band.channels(), std::max(mostRows, leastParts))) {
    const double spacing = spacingOf(band);
    const double top = band.frequencies.front() + spacing / 2;
    const double partWidth = channelsPerPart * spacing;
    const double parts = std::ceil((top - band.frequencies.back()) / partWidth);
    const double joined = std::ceil(parts / mostRows);
    const double step = joined * partWidth;
    const auto rows = static_cast<int>(std::ceil(parts / joined));
    frequencies = {top - (rows - 0.5) * step, step, static_cast<std::size_t>(rows)};

    const int count = divideUp(band.channels(), channelsPerPart);
    int part = 0;
    for (int row = 0; row < rows; ++row) {
        while (part < count && band.frequencies[static_cast<std::size_t>(part) * channelsPerPart] >
                                   top - row * step) {
            ++part;
        }
        edges.push_back(part);
    }
    edges.push_back(count);
}

Axis columnTimes(const SourceInfo& source, std::int64_t first, int samplesPerColumn, int columns) {
    const double middle =
        static_cast<double>(source.skipped + first) + (samplesPerColumn - 1) / 2.0;
    return {middle * source.band.sampleTime, samplesPerColumn * source.band.sampleTime,
            static_cast<std::size_t>(columns)};
}

RasterInfo spectrogramInfo(std::string title, const Band& band, const Axis& times,
                           const Subbands& subbands, double dm, const Sightings& sightings) {
    const Axis& rows = subbands.frequencies;
    const double frequency =
        rows.last() + rows.step * (0.5 - 0.07 * static_cast<double>(rows.count));
    const double delay = band.channels() > 1 ? dispersionDelay(1, frequency) -
                                                   dispersionDelay(1, band.frequencies.front())
                                             : 0;
    return infoOf(std::move(title), times, {frequencyLabel, "Hz", rows}, sightings,
                  [&](const Candidate& burst) {
                      return Marker::Place{burst.time + (burst.dm - dm) * delay, frequency};
                  });
}

RasterInfo planeInfo(std::string title, const Axis& times, const Axis& dms,
                     const Sightings& sightings) {
    return infoOf(std::move(title), times, {dmLabel, dmUnit, dms}, sightings,
                  [](const Candidate& burst) { return Marker::Place{burst.time, burst.dm}; });
}

Plot highestOverDm(const Raster& plane) {
    const std::vector<Complex> values = plane.values();
    Curve curve;
    for (std::size_t row = 0; row < plane.height(); ++row) {
        const auto cells = std::span(values).subspan(row * plane.width(), plane.width());
        curve.x.push_back(plane.info().y.values.at(row));
        curve.y.push_back(std::ranges::max(cells, {}, [](Complex z) { return z.real(); }).real());
    }
    return {"S/N over DM", {dmLabel, dmUnit}, {"S/N", ""}, {curve}};
}

std::shared_ptr<const Raster> hostSpectrogram(RasterInfo info, const SpectrogramCells& cells,
                                              std::span<const int> edges) {
    const auto columns = static_cast<int>(info.x.values.count);
    std::vector<Complex> values;
    values.reserve(info.x.values.count * info.y.values.count);
    for (auto row = static_cast<int>(info.y.values.count); row-- > 0;) {
        for (int column = 0; column < columns; ++column) {
            values.emplace_back(cells.at(edges.data(), row, column));
        }
    }
    return std::make_shared<HostRaster>(std::move(info), std::move(values));
}

} // namespace cw::burst
