#include "core/lunar/products/overview.hpp"

#include <fmt/format.h>

namespace cw::lunar {
namespace {

constexpr std::size_t mostCells = std::size_t{1} << 22;
/// Its own, two finished rasters and a frame.
constexpr std::size_t bytesPerCell = sizeof(Average) + 3 * sizeof(Complex);

std::size_t mergingFor(const TrackGrid& grid, std::size_t memory) {
    const std::size_t most =
        memory > 0 ? std::clamp<std::size_t>(memory / 8 / bytesPerCell, 1, mostCells) : mostCells;
    std::size_t merged = 1;
    while (divideUp(grid.x.cells().count, merged) * divideUp(grid.y.cells().count, merged) > most) {
        ++merged;
    }
    return merged;
}

std::vector<Bearing> bearingsOf(const TrackProjection& projection, const Sight& sight) {
    std::vector<Bearing> bearings;
    const auto add = [&](const char* label, Vec3 direction) {
        const double x = dot(direction, projection.along);
        const double y = dot(direction, projection.pole);
        if (const double size = std::hypot(x, y); size > 1e-6 * length(direction)) {
            bearings.push_back({label, x / size, y / size});
        }
    };
    add("north", {0, 0, 1});
    add("flight", projection.along);
    add("look", sight.aim - sight.rx);
    return bearings;
}

std::string placeInWords(Vec3 position) {
    const Geodetic place = sphericalOf(position);
    return fmt::format("{:.4f}° {}, {:.4f}° {}, {:.0f} m", std::abs(place.latitude) / degree,
                       place.latitude < 0 ? 'S' : 'N', std::abs(place.longitude) / degree,
                       place.longitude < 0 ? 'W' : 'E', std::round(place.height) + 0.0);
}

std::size_t indexNear(const Axis& axis, double value) {
    return static_cast<std::size_t>(std::round((axis.clamp(value) - axis.start) / axis.step));
}

} // namespace

Overview::Overview(const TrackGrid& grid, const Collect& collect, std::size_t memory)
    : grid_(grid), merged_(mergingFor(grid, memory)),
      info_{"",
            {"Along track x", "m", LookedAxis::merged(grid.x.cells(), merged_)},
            {"Across track y", "m", LookedAxis::merged(grid.y.cells(), merged_)},
            collect.calibrated() ? "σ⁰ = 1" : "an arbitrary level",
            bearingsOf(grid.projection(), collect.sight(collect.duration() / 2)),
            false},
      cells_(info_.x.values.count * info_.y.values.count) {
    info_.locate = [ground = grid.ground](double x, double y) {
        return placeInWords(ground->at(x, y));
    };
}

std::size_t Overview::bytes() const {
    return bytesPerCell * cells_.size();
}

void Overview::add(const Strip& strip) {
    const PixelRect rect = grid_.cellsOf(strip.columns);
    for (std::size_t j = 0; j < rect.height; ++j) {
        for (std::size_t i = 0; i < rect.width; ++i) {
            if (const Stokes& cell = strip.cells[j * rect.width + i]; cell.hasData()) {
                cells_[j / merged_ * info_.x.values.count + (rect.x + i) / merged_].add(cell);
                senseSums_[0] += cell.sameSense();
                senseSums_[1] += cell.oppositeSense();
                ++cellsWithData_;
            }
        }
    }
}

std::shared_ptr<const Raster> Overview::raster(const Layer& layer) const {
    RasterInfo info = info_;
    info.title = layer.shownTitle();
    if (layer.scale != Layer::Scale::power) {
        info.isLinear = true;
        info.reference.clear();
    }
    std::vector<Complex> values(cells_.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (const Stokes mean = cells_[i].mean(); mean.s1 > 0) {
            values[i] = info.isLinear ? layer.shown(mean) : std::sqrt(layer.shown(mean));
        }
    }
    return std::make_shared<HostRaster>(std::move(info), std::move(values));
}

std::vector<Figure> Overview::figures() const {
    const auto [same, opposite] = senseSums_;
    std::vector<Figure> all{{"cells_with_data", "Cells with data", cellsWithData_, ""}};
    if (opposite > 0) {
        all.push_back({"mean_power", "Mean total power",
                       toDecibels((same + opposite) / cellsWithData_), "dB"});
        all.push_back({"mean_cpr", "CPR of the mean", same / opposite, ""});
    }
    return all;
}

Measurement Overview::measure(double x, double y) const {
    const std::size_t i = indexNear(info_.x.values, x);
    const std::size_t j = indexNear(info_.y.values, y);
    Measurement result{"Cell", info_.x.values.at(i), info_.y.values.at(j), {}};
    const Stokes cell = cells_[j * info_.x.values.count + i].mean();
    if (!(cell.s1 > 0)) {
        result.notes.emplace_back(cell.hasData() ? "There is no echo here."
                                                 : "The beam lit this place too weakly.");
        return result;
    }
    for (const Layer& layer : layers) {
        const double value = layer.shown(cell);
        if (layer.scale != Layer::Scale::power) {
            result.figures.push_back({layer.key, layer.shownTitle(), value, ""});
        } else if (value > 0) {
            result.figures.push_back({layer.key, layer.title, toDecibels(value), "dB"});
        }
    }
    return result;
}

} // namespace cw::lunar
