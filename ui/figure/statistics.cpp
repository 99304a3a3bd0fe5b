#include "ui/figure/statistics.hpp"

#include "ui/figure/peaks.hpp"
#include "ui/figure/viewport.hpp"

#include <algorithm>

namespace cw::ui {
namespace {

/// Of the cells' strengths: their powers, or the values of a linear raster.
struct Moments {
    /// Merges by the update of Chan, Golub and LeVeque, which keeps a small variance exact.
    void add(const PixelRect& strip, std::span<const Complex> values) {
        const auto added = static_cast<double>(values.size());
        double sum = 0;
        for (std::size_t i = 0; i < values.size(); ++i) {
            const double power = strengthOf(values[i], *info);
            sum += power;
            if (power > peak.power) {
                peak = {strip.x + i % strip.width, strip.y + i / strip.width, power};
            }
        }
        const double stripMean = sum / added;
        for (const Complex value : values) {
            const double offset = strengthOf(value, *info) - stripMean;
            squares += offset * offset;
        }
        const double shift = stripMean - mean;
        squares += shift * shift * count * added / (count + added);
        count += added;
        mean += shift * added / count;
    }

    const RasterInfo* info = nullptr;
    double count = 0;
    double mean = 0;
    /// The sum of squared offsets from the mean.
    double squares = 0;
    Survey peak;
};

QPointF cellsCrossed(const RasterInfo& info, const QLineF& line) {
    return {std::abs(line.dx()) / info.x.values.step, std::abs(line.dy()) / info.y.values.step};
}

bool runsAlongX(const RasterInfo& info, const QLineF& line) {
    const QPointF cells = cellsCrossed(info, line);
    return cells.x() >= cells.y();
}

} // namespace

std::vector<Figure> regionFigures(const Raster& raster, const QRectF& region,
                                  const std::stop_token& stop) {
    const RasterInfo& info = raster.info();
    const PixelRect cells = cellsWithin(info, region);
    const double least = info.isLinear ? std::numeric_limits<double>::lowest() : 0;
    Moments powers{.info = &info, .peak = {cells.x, cells.y, least}};
    forEachStrip(raster, cells, std::bind_front(&Moments::add, &powers), stop);
    const Figure count{"cells", "Cells", powers.count, ""};
    if (powers.count == 0) {
        return {count};
    }
    const double variance = powers.squares / powers.count;
    const auto peakAt = [&](const char* name, const RasterAxis& axis, std::size_t index) {
        return Figure{std::string("peak_") + name, "Peak: " + (info.isMap() ? name : axis.label),
                      axis.values.at(index), axis.unit};
    };
    if (info.isLinear) {
        return {{"mean", "Mean", powers.mean, info.reference},
                {"deviation", "Deviation", std::sqrt(variance), info.reference},
                {"peak", "Peak", powers.peak.power, info.reference},
                peakAt("x", info.x, powers.peak.x),
                peakAt("y", info.y, powers.peak.y),
                count};
    }
    return {{"mean", "Mean power", toDecibels(powers.mean), "dB"},
            {"deviation", "Deviation of power", toDecibels(std::sqrt(variance)), "dB"},
            {"looks", "Equivalent looks", powers.mean * powers.mean / variance, ""},
            {"peak", "Peak", toDecibels(powers.peak.power), "dB"},
            peakAt("x", info.x, powers.peak.x),
            peakAt("y", info.y, powers.peak.y),
            count};
}

PlotAxis profileAxis(const RasterInfo& info, const QLineF& line) {
    const RasterAxis& axis = runsAlongX(info, line) ? info.x : info.y;
    return {info.isMap() ? "Distance" : axis.label, axis.unit};
}

Curve profileOf(const Raster& raster, const RasterInfo& chart, QLineF line, Quantity quantity) {
    const bool alongX = runsAlongX(chart, line);
    if (!chart.isMap() && (alongX ? line.dx() : line.dy()) < 0) {
        line = {line.p2(), line.p1()};
    }
    const QPointF crossed = cellsCrossed(raster.info(), line);
    constexpr double mostSteps = 1 << 20;
    const auto steps =
        static_cast<int>(std::clamp(std::ceil(std::max(crossed.x(), crossed.y())), 1.0, mostSteps));
    Curve curve;
    curve.style = quantity == Quantity::phase ? Curve::Style::points : Curve::Style::line;
    std::optional<QPointF> last;
    for (int step = 0; step <= steps; ++step) {
        const QPointF at = line.pointAt(static_cast<double>(step) / steps);
        const std::optional<Complex> cell = valueAt(raster, at);
        const QPointF centre = nearestCentre(raster.info(), at);
        if (!cell || centre == last) {
            continue;
        }
        last = centre;
        // Each value stands where its cell's centre projects onto the line.
        const QPointF way = line.isNull() ? QPointF() : (line.p2() - line.p1()) / line.length();
        const double onAxis = alongX ? centre.x() : centre.y();
        curve.x.push_back(chart.isMap() ? QPointF::dotProduct(centre - line.p1(), way) : onAxis);
        const double value = valueOf(*cell, quantity);
        curve.y.push_back(std::isfinite(value) ? value : std::nan(""));
    }
    return curve;
}

} // namespace cw::ui
