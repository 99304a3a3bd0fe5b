#include "core/radar/run/cuts.hpp"

#include "core/radar/cfar/background.hpp"
#include "core/radar/design/prediction.hpp"

#include <algorithm>

namespace cw::radar {
namespace {

/// How far a click may miss a peak: a few cells, or a few pixels of a large map that is seen whole.
constexpr int leastSearch = 2;
constexpr int searchesAcross = 200;
/// Keeps a null of the window or the canceller from squeezing the rest.
constexpr double depthBelowThreshold = 40;

/// Reads the cells of a cut's training windows in one piece for each run of rows.
std::vector<float> powersIn(const Raster& map, std::span<const Cell> cells) {
    const auto [left, right] = std::ranges::minmax(cells, {}, &Cell::range);
    const std::size_t width = right.range - left.range + 1;
    constexpr std::size_t unused = SIZE_MAX;
    std::vector<std::size_t> starts(map.height() + 1, unused);
    for (const Cell& cell : cells) {
        starts[cell.doppler] = 0;
    }
    std::vector<Complex> values;
    for (std::size_t row = 0, first = 0; row < starts.size(); ++row) {
        if (starts[row] != unused) {
            starts[row] = values.size() + (row - first) * width;
            continue;
        }
        if (const std::size_t count = (row - first) * width; count > 0) {
            values.resize(values.size() + count);
            map.read({static_cast<std::size_t>(left.range), first, width, row - first},
                     std::span(values).last(count));
        }
        first = row + 1;
    }
    std::vector<float> powers(cells.size());
    std::ranges::transform(cells, powers.begin(), [&](const Cell& cell) {
        return std::norm(values[starts[cell.doppler] + cell.range - left.range]);
    });
    return powers;
}

std::vector<Background> backgroundsIn(const Raster& map, const ChainPlan& plan,
                                      std::span<const Cell> cells) {
    return backgroundsOf(plan, cells,
                         [&](std::span<const Cell> wanted) { return powersIn(map, wanted); });
}

/// A cell without any power leaves a gap.
double levelOf(double power) {
    return power > 0 ? toDecibels(power) : NAN;
}

Plot cutAlong(const Raster& map, const ChainPlan& plan, const RasterAxis& axis, Cell through,
              int Cell::* along) {
    std::vector<Cell> cells(axis.values.count, through);
    std::vector<double> positions(cells.size());
    for (std::size_t index = 0; index < cells.size(); ++index) {
        cells[index].*along = static_cast<int>(index);
        positions[index] = axis.values.at(index);
    }
    Curve level{"Level", positions, {}};
    Curve threshold{"Threshold", std::move(positions), {}, Curve::Style::dashed};
    double highest = NAN;
    double lowestThreshold = NAN;
    for (const Background& cell : backgroundsIn(map, plan, cells)) {
        level.y.push_back(levelOf(cell.power));
        threshold.y.push_back(levelOf(cell.threshold));
        highest = std::fmax(highest, std::fmax(level.y.back(), threshold.y.back()));
        lowestThreshold = std::fmin(lowestThreshold, threshold.y.back());
    }
    return {axis.label + " cut",
            {axis.label, axis.unit},
            {"Level", "dB"},
            {std::move(level), std::move(threshold)},
            std::fmax(highest - lowestThreshold + depthBelowThreshold, 0)};
}

Cell strongestNear(const Raster& map, const Cell& centre) {
    const auto width = static_cast<int>(map.width());
    const auto height = static_cast<int>(map.height());
    const int across = std::max(leastSearch, width / searchesAcross);
    const int up = std::max(leastSearch, height / searchesAcross);
    std::vector<Cell> cells;
    for (int row = std::max(centre.doppler - up, 0); row <= centre.doppler + up && row < height;
         ++row) {
        for (int column = std::max(centre.range - across, 0);
             column <= centre.range + across && column < width; ++column) {
            cells.push_back({0, row, column});
        }
    }
    const std::vector<float> powers = powersIn(map, cells);
    return cells[std::ranges::max_element(powers) - powers.begin()];
}

/// A marked cell stands for itself, even beside a stronger one.
Cell cellMeant(const Raster& map, Marker::Place place) {
    const Cell clicked = cellAt(map, place);
    const auto marked = [&](const Marker& marker) { return cellAt(map, marker.place) == clicked; };
    return std::ranges::any_of(map.info().markers, marked) ? clicked : strongestNear(map, clicked);
}

} // namespace

Cell cellAt(const Raster& map, Marker::Place place) {
    return {0, nearestIndex(map.info().y.values, place.y),
            nearestIndex(map.info().x.values, place.x)};
}

std::vector<Plot> cutsThrough(const Raster& map, const ChainPlan& plan, Marker::Place place) {
    const Cell cell = cellAt(map, place);
    return {cutAlong(map, plan, map.info().x, cell, &Cell::range),
            cutAlong(map, plan, map.info().y, cell, &Cell::doppler)};
}

Measurement measureNear(const Raster& map, const ChainPlan& plan, Marker::Place place) {
    const Cell cell = cellMeant(map, place);
    const Background found = backgroundsIn(map, plan, {&cell, 1}).front();
    const double x = map.info().x.values.at(cell.range);
    const double y = map.info().y.values.at(cell.doppler);
    Measurement measurement{found.power > found.threshold ? "Cell above its threshold"
                                                          : "Cell below its threshold",
                            x,
                            y,
                            {{"range", "Range", x, "m"},
                             {"velocity", "Velocity", y, "m/s"},
                             {"level", "Level", levelOf(found.power), "dB"},
                             {"background", "Background", levelOf(found.mean), "dB"},
                             {"threshold", "Threshold", levelOf(found.threshold), "dB"},
                             {"snr", "SNR", levelOf(found.power) - levelOf(found.mean), "dB"}},
                            cutsThrough(map, plan, {x, y})};
    std::erase_if(measurement.figures, [](const Figure& one) { return std::isnan(one.value); });
    return measurement;
}

} // namespace cw::radar
