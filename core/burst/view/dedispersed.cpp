#include "core/burst/view/dedispersed.hpp"

#include "core/base/nearest_index.hpp"
#include "core/burst/view/picture_kernel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace cw::burst {
namespace {

/// The columns that are summed at once, which the compiler keeps in vector registers.
constexpr int run = 32;
/// Noise seldom reaches this in one picture.
constexpr double leastPeak = 6;

/// It reads up to a run past the last column.
std::vector<float> sumRows(const float* cells, std::span<const std::ptrdiff_t> starts, int count) {
    std::vector<float> totals(roundUp(count, run));
    for (int first = 0; first < count; first += run) {
        std::array<float, run> sums{};
        for (const std::ptrdiff_t start : starts) {
            const float* row = cells + start + first;
            CW_UNROLL
            for (int i = 0; i < run; ++i) {
                sums[i] += row[i];
            }
        }
        std::ranges::copy(sums, totals.begin() + first);
    }
    return totals;
}

Curve curveOf(const Axis& x, std::span<const float> y) {
    Curve curve{{}, {}, {y.begin(), y.end()}};
    for (std::size_t i = 0; i < x.count; ++i) {
        curve.x.push_back(x.at(i));
    }
    return curve;
}

} // namespace

Dedispersed::Dedispersed(const Framing& framing, Cutout cutout)
    : framing_(&framing), cutout_(std::move(cutout)), delays_(cutout_.rows) {
    cutout_.sums.resize(cutout_.sums.size() + run);
    cutout_.counts.resize(cutout_.counts.size() + run);
    const Band& band = framing.source->band;
    const int channels = framing.subbands.channelsPerPart;
    for (int row = 0; row < cutout_.rows; ++row) {
        const int last = std::min((row + 1) * channels, band.channels()) - 1;
        delays_[row] =
            (band.delay(1, row * channels) + band.delay(1, last)) / 2 / framing.samplesPerColumn;
    }
    totals_ = totalsAt(framing.dm);
}

Dedispersed::Totals Dedispersed::totalsAt(double dm) const {
    const int half = framing_->widest() / 2;
    std::vector<std::ptrdiff_t> starts(cutout_.rows);
    for (std::ptrdiff_t row = 0; row < cutout_.rows; ++row) {
        starts[row] = row * cutout_.request.columns + framing_->margin - half +
                      std::lround((dm - framing_->dm) * delays_[row]);
    }
    const int count = framing_->columns + 2 * half + 1;
    return {sumRows(cutout_.sums.data(), starts, count),
            sumRows(cutout_.counts.data(), starts, count)};
}

std::vector<float> Dedispersed::snr(const Totals& totals, int boxcar) const {
    const int first = framing_->widest() / 2 - boxcar / 2;
    std::vector<float> values(framing_->columns);
    double sum = 0;
    double count = 0;
    for (int end = 0; end < framing_->columns + boxcar - 1; ++end) {
        sum += totals.sums[first + end];
        count += totals.counts[first + end];
        if (const int column = end - boxcar + 1; column >= 0) {
            values[column] = inNoiseUnits(static_cast<float>(sum), static_cast<float>(count));
            sum -= totals.sums[first + column];
            count -= totals.counts[first + column];
        }
    }
    return values;
}

/// An even boxcar is centred between two columns.
Axis Dedispersed::times(int boxcar) const {
    Axis axis = framing_->times();
    axis.start -= boxcar % 2 == 0 ? axis.step / 2 : 0;
    return axis;
}

int Dedispersed::boxcar() const {
    if (framing_->boxcar > 0) {
        return framing_->boxcar;
    }
    int best = 1;
    double highest = leastPeak;
    for (int width = 1; width <= framing_->widest(); width += 1 + width / 3) {
        if (const double snr = peak(width).snr; snr > highest) {
            highest = snr;
            best = width;
        }
    }
    return best;
}

Candidate Dedispersed::peak(int boxcar) const {
    const std::vector<float> values = snr(totals_, boxcar);
    const auto highest = std::ranges::max_element(values);
    const Axis axis = times(boxcar);
    return {*highest, framing_->dm, axis.at(highest - values.begin()), boxcar * axis.step};
}

RasterInfo Dedispersed::spectrogramInfo(const Sightings& sightings) const {
    return burst::spectrogramInfo(fmt::format("Dedispersed at DM {:.6g}", framing_->dm),
                                  framing_->source->band, times(1), framing_->subbands,
                                  framing_->dm, sightings);
}

std::shared_ptr<const Raster> Dedispersed::spectrogram(RasterInfo info) const {
    return hostSpectrogram(std::move(info),
                           {&cutout_.sums[framing_->margin], &cutout_.counts[framing_->margin],
                            cutout_.request.columns},
                           framing_->subbands.edges);
}

Plot Dedispersed::series(int boxcar) const {
    return {"Time series",
            {timeLabel, "s"},
            {"S/N", ""},
            {curveOf(times(boxcar), snr(totals_, boxcar))}};
}

Plot Dedispersed::spectrum(int boxcar, double time) const {
    const Axis axis = times(boxcar);
    const std::ptrdiff_t first = nearestIndex(axis, time) + framing_->margin - boxcar / 2;
    std::vector<float> sums(cutout_.rows);
    std::vector<float> counts(cutout_.rows);
    for (std::ptrdiff_t row = 0; row < cutout_.rows; ++row) {
        const std::ptrdiff_t start = row * cutout_.request.columns + first;
        for (std::ptrdiff_t cell = start; cell < start + boxcar; ++cell) {
            sums[row] += cutout_.sums[cell];
            counts[row] += cutout_.counts[cell];
        }
    }
    const Subbands& subbands = framing_->subbands;
    const SpectrogramCells cells{sums.data(), counts.data(), 1};
    std::vector<float> values;
    for (auto row = static_cast<int>(subbands.frequencies.count); row-- > 0;) {
        values.push_back(cells.at(subbands.edges.data(), row, 0));
    }
    return {
        "Spectrum", {frequencyLabel, "Hz"}, {"S/N", ""}, {curveOf(subbands.frequencies, values)}};
}

std::shared_ptr<const Raster> Dedispersed::plane(int boxcar, const Sightings& sightings) const {
    const Axis& dms = framing_->dms;
    std::vector<Totals> rows;
    rows.reserve(dms.count);
    for (std::size_t row = 0; row < dms.count; ++row) {
        rows.push_back(totalsAt(dms.at(row)));
    }
    const auto cellsAt = [&](int width) {
        std::vector<float> cells;
        cells.reserve(dms.count * framing_->columns);
        for (const Totals& totals : rows) {
            const std::vector<float> series = snr(totals, width);
            cells.insert(cells.end(), series.begin(), series.end());
        }
        return cells;
    };
    std::vector<float> best = cellsAt(boxcar);
    // A wrong DM widens a burst, and a boxcar of that width would blur the way to the right one.
    while (framing_->boxcar == 0 && boxcar > 1) {
        std::vector<float> narrower = cellsAt(boxcar / 2);
        if (std::ranges::max(narrower) <= std::ranges::max(best)) {
            break;
        }
        best = std::move(narrower);
        boxcar /= 2;
    }
    return std::make_shared<HostRaster>(planeInfo("DM and time", times(boxcar), dms, sightings),
                                        std::vector<Complex>(best.begin(), best.end()));
}

} // namespace cw::burst
